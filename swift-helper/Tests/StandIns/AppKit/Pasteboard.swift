// swift-format-ignore-file
@_exported import ApplicationServices

open class NSPasteboard {
  public struct PasteboardType: Hashable, RawRepresentable, Sendable {
    public let rawValue: String
    public init(rawValue: String) { self.rawValue = rawValue }
    public init(_ rawValue: String) { self.rawValue = rawValue }
    public static let string = PasteboardType("public.utf8-plain-text")
  }

  private static let only = NSPasteboard()
  open class var general: NSPasteboard { only }

  open var changeCount: Int { Simulator.call("pasteboardCount") as? Int ?? 0 }
  open var types: [PasteboardType]? { (Simulator.call("pasteboardTypes") as? [String])?.map { PasteboardType($0) } }
  open func string(forType dataType: PasteboardType) -> String? { Simulator.call("pasteboardString", dataType.rawValue) as? String }
}
