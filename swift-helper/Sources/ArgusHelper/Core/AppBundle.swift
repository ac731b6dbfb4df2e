import Foundation

/// An app's bundle on disk, and all its names.
struct AppBundle {
  static let folders =
    ["/Applications", "/System/Applications", "\(home)/Applications"].flatMap { [$0, "\($0)/Utilities"] } + [
      "/System/Library/CoreServices/Applications", "/System/Library/CoreServices",
    ]

  let path: String
  private let info: [String: Any]

  init?(path: String) {
    guard let info = Self.plist(at: "\(path)/Contents/Info.plist") else { return nil }
    self.path = path
    self.info = info
  }

  /// A name in the app's own language is tried before the translations, which are slow to read.
  static func find(named name: String, in folders: [String] = AppBundle.folders) throws -> AppBundle? {
    let installed = folders.flatMap { folder in
      entries(of: folder).filter { $0.hasSuffix(".app") }.compactMap { AppBundle(path: "\(folder)/\($0)") }
    }
    let hasName = { (names: [String]) in names.contains { $0.lowercased() == name.lowercased() } }
    var found = installed.filter { hasName([$0.fileName, "\($0.fileName).app"]) }
    if found.isEmpty { found = installed.filter { hasName($0.names) } }
    if found.isEmpty { found = installed.filter { hasName($0.translatedNames) } }
    guard found.count > 1 else { return found.first }
    throw HelperError(
      .ambiguous, "Several apps have that name: \(found.map(\.path).joined(separator: ", ")).",
      "Give one of these paths.")
  }

  var identifier: String? { info["CFBundleIdentifier"] as? String }
  var names: [String] { [fileName] + Self.names(in: info) }

  var version: String? {
    let (short, build) = (info["CFBundleShortVersionString"] as? String, info["CFBundleVersion"] as? String)
    guard let short, let build, short != build else { return short ?? build }
    return "\(short) (\(build))"
  }

  /// Built on Chromium, which makes its tree only when asked to.
  var isChromium: Bool {
    Self.entries(of: "\(path)/Contents/Frameworks").contains { name in
      name.hasSuffix(" Framework.framework") && ["Electron", "Chrom", "Edge", "Brave"].contains { name.contains($0) }
    }
  }

  private var fileName: String { URL(fileURLWithPath: path).deletingPathExtension().lastPathComponent }

  /// The system's own apps keep all languages in one table, and others a file for each.
  private var translatedNames: [String] {
    let resources = "\(path)/Contents/Resources"
    let table = (Self.plist(at: "\(resources)/InfoPlist.loctable") ?? [:]).values.compactMap { $0 as? [String: Any] }
    let files = Self.entries(of: resources).filter { $0.hasSuffix(".lproj") }.compactMap {
      Self.plist(at: "\(resources)/\($0)/InfoPlist.strings")
    }
    return (table + files).flatMap(Self.names(in:))
  }

  private static func names(in info: [String: Any]) -> [String] {
    ["CFBundleDisplayName", "CFBundleName"].compactMap { info[$0] as? String }
  }

  private static func plist(at path: String) -> [String: Any]? {
    guard let data = FileManager.default.contents(atPath: path) else { return nil }
    return (try? PropertyListSerialization.propertyList(from: data, options: [], format: nil)) as? [String: Any]
  }

  private static func entries(of folder: String) -> [String] {
    ((try? FileManager.default.contentsOfDirectory(atPath: folder)) ?? []).sorted()
  }
}
