import AppKit
import CoreGraphics
import Foundation
import ScreenCaptureKit

enum Capture {
  typealias Shot = (png: Png, frame: Rect)

  private static let kitTimeout = 1.5
  private static let kitCooldown = 60.0
  private static let userDeclined = -3801
  /// When ScreenCaptureKit may be tried again. Its lock also serializes captures.
  private static let kitResumesAt = Shared(0.0)

  static func screenshot(_ given: Params.Capture, _ request: Request) throws -> Screenshot {
    let (png, frame) = try shot(given, request)
    return Screenshot(
      png: png.data.base64EncodedString(), frame: frame, width: png.width, height: png.height,
      covered: given.region == nil && given.app.map(isThumbnail) == true)
  }

  /// Stage Manager shrinks the windows of an app in the background, while Accessibility keeps their real size.
  private static func isThumbnail(_ app: ProcessRef) -> Bool {
    guard NSWorkspace.shared.frontmostApplication?.processIdentifier != app.pid, app.state == .running,
      let window = (try? app.element.read("AXFocusedWindow"))?.element("AXFocusedWindow"),
      let real = (try? window.read(["AXPosition", "AXSize"]))?.frame
    else { return false }
    return ScreenWindow.of(app).allSatisfy { $0.frame.area * 2 < real.area }
  }

  /// Captures a screen region, or an app's windows without whatever covers them.
  static func shot(_ given: Params.Capture, _ request: Request) throws -> Shot {
    // A stopped app can still be captured, and that screenshot is evidence.
    if given.app?.state == .exited { try given.app?.requireRunning() }
    try LoginSession.requireUsable()
    // Without the permission, a capture can succeed and show only the wallpaper.
    try Permission.screenRecording.require()
    let further: [ScreenWindow] = (given.others ?? []).flatMap(ScreenWindow.of)
    let shown: [ScreenWindow]? = given.region == nil ? given.app.map { ScreenWindow.of($0) + further } : nil
    let windows = shown?.filter { $0.isContent || $0.isMenu }
    guard let anchor = given.region ?? windows?.first?.frame else {
      throw HelperError(.notActionable, "The app has no window on the screen.", "Open or restore one of its windows.")
    }
    let displays = Self.displays
    if displays.isEmpty {
      throw HelperError(.desktopUnavailable, "The display is asleep.", "Wake it. `caffeinate -d` keeps it awake.")
    }
    // A screenshot has one scale, so it covers only the display of the front window.
    let overlap = { (display: CGDirectDisplayID) in Rect(CGDisplayBounds(display)).intersection(anchor) }
    guard let display = displays.max(by: { (overlap($0)?.area ?? 0) < (overlap($1)?.area ?? 0) }),
      let first = overlap(display)
    else {
      throw HelperError(
        windows == nil ? .invalidArgument : .notActionable, "That is not on any display.",
        "Give a region on a display, or move the window there.")
    }
    let frame = (windows ?? []).compactMap { $0.frame.intersection(Rect(CGDisplayBounds(display))) }.reduce(first) {
      $0.union($1)
    }
    return try kitResumesAt.use { resumesAt in
      if now >= resumesAt {
        let start = now
        if let png = try withKit(frame, on: display, only: windows, request) { return (png, frame) }
        if now - start >= kitTimeout { resumesAt = now + kitCooldown }
      }
      return try withScreencapture(frame, window: windows?.first(where: \.isContent) ?? windows?.first, request)
    }
  }

  private static var displays: [CGDirectDisplayID] {
    var ids = [CGDirectDisplayID](repeating: 0, count: 16)
    var count: UInt32 = 0
    return CGGetActiveDisplayList(16, &ids, &count) == .success ? Array(ids.prefix(Int(count))) : []
  }

  /// Nil if it fails or never calls back, which sometimes happens.
  private static func withKit(
    _ frame: Rect, on displayID: CGDirectDisplayID, only windows: [ScreenWindow]?, _ request: Request
  ) throws -> Png? {
    let end = now + kitTimeout
    let content: SCShareableContent? = try answer(by: end, request) {
      SCShareableContent.getExcludingDesktopWindows(true, onScreenWindowsOnly: true, completionHandler: $0)
    }
    guard let content, let display = content.displays.first(where: { $0.displayID == displayID }) else { return nil }
    let wanted = content.windows.filter { window in windows?.contains { $0.id == window.windowID } == true }
    if windows != nil, wanted.isEmpty { return nil }
    let filter =
      windows == nil
      ? SCContentFilter(display: display, excludingWindows: []) : SCContentFilter(display: display, including: wanted)
    let (bounds, scale) = (Rect(CGDisplayBounds(displayID)), Double(filter.pointPixelScale))
    let configuration = SCStreamConfiguration()
    configuration.sourceRect = CGRect(
      x: frame.x - bounds.x, y: frame.y - bounds.y, width: frame.width, height: frame.height)
    configuration.width = Int((frame.width * scale).rounded(.up))
    configuration.height = Int((frame.height * scale).rounded(.up))
    configuration.showsCursor = false
    let image: CGImage? = try answer(by: end, request) {
      SCScreenshotManager.captureImage(contentFilter: filter, configuration: configuration, completionHandler: $0)
    }
    return image.flatMap { Png(NSBitmapImageRep(cgImage: $0).representation(using: .png, properties: [:])) }
  }

  private static func answer<Value>(
    by end: Double, _ request: Request, _ start: (@escaping @Sendable (Value?, Error?) -> Void) -> Void
  ) throws -> Value? {
    let reply = Shared<(value: Value?, error: Error?)?>(nil)
    start { value, error in reply.use { $0 = (value, error) } }
    _ = try request.wait(upTo: end - now) { reply.use { $0 != nil } }
    let outcome = reply.use { $0 }
    if let error = outcome?.error, (error as NSError).code == userDeclined { throw Permission.screenRecording.refusal }
    return outcome?.value
  }

  /// `screencapture` takes one window or a region, so for an app it captures only the front window.
  private static func withScreencapture(_ region: Rect, window: ScreenWindow?, _ request: Request) throws -> Shot {
    // The preflight result is cached at launch, but other apps' titles disappear as soon as the permission is revoked.
    let ordinary = ScreenWindow.all.filter(\.isOrdinary)
    if !ordinary.isEmpty, ordinary.allSatisfy({ $0.title == nil }) { throw Permission.screenRecording.refusal }
    let file = FileManager.default.temporaryDirectory.appendingPathComponent("argus-\(UUID().uuidString).png")
    defer { try? FileManager.default.removeItem(at: file) }
    let whole = Rect(
      x: region.x.rounded(), y: region.y.rounded(), width: region.width.rounded(.up), height: region.height.rounded(.up)
    )
    let sides: [String] = [whole.x, whole.y, whole.width, whole.height].map { String(Int($0)) }
    let what: [String] = window.map { ["-o", "-a", "-l\($0.id)"] } ?? ["-R\(sides.joined(separator: ","))"]
    let outcome = try Tool.system("screencapture").run(["-x", "-tpng"] + what + [file.path], limit: 5, request)
    guard let png = Png(try? Data(contentsOf: file)) else {
      throw HelperError(
        .desktopUnavailable, "Neither ScreenCaptureKit nor screencapture produced a screenshot. \(outcome.stderr)",
        "Run `argus-mcp --doctor`.")
    }
    return (png, window?.frame ?? whole)
  }
}
