import AppKit
import CoreGraphics
import Foundation

/// Checks which app receives input. Posted events go to the front app, so this runs before each one.
enum Focus {
  static func front(_ app: ProcessRef) throws -> Front {
    try app.requireRunning()
    try LoginSession.requireUsable()
    let askedAt = now
    let since = CGEventSource.secondsSinceLastEventType(.hidSystemState, eventType: .keyDown)
    let isOwnKey = askedAt - since <= Input.lastOwnKeyAt.use { $0 } + 0.05
    let idle: Double = isOwnKey ? .infinity : since
    return Front(front: hasKeyboard(app) && windowToRestore(app) == nil, keyboardIdleMs: min(1e6, idle) * 1000)
  }

  /// Activation is only a request, so each attempt is verified.
  static func activate(_ given: Params.Activate, _ request: Request) throws -> Nothing {
    let app = given.app
    try LoginSession.requireUsable()
    _ = try app.ask(["AXRole"], request)
    if app.application?.isHidden == true { _ = app.application?.unhide() }
    if let window = given.window.flatMap(Handles.element) ?? windowToRestore(app) {
      window.set("AXMinimized", to: false)
      window.set("AXMain", to: true)
      window.perform("AXRaise")
    }
    let ways: [() throws -> Void] = [
      { _ = app.application?.activate(options: []) },
      { app.element.set("AXFrontmost", to: true) },
      { if let path = app.bundle?.path { _ = try Tool.system("open").run(["-a", path], limit: 3, request) } },
    ]
    for way in ways where !hasKeyboard(app) {
      try request.check()
      try way()
      _ = try request.wait(upTo: 0.7) { hasKeyboard(app) }
    }
    if hasKeyboard(app) { return Nothing() }
    throw HelperError(
      .notActionable, "macOS did not bring the app to the front.",
      "Answer any system dialog that is showing, then try again.")
  }

  static func requireKeyboard(_ app: ProcessRef) throws {
    try app.requireRunning()
    try LoginSession.requireUsable()
    if !hasKeyboard(app) { throw HelperError.interrupted("The app lost the keyboard focus.") }
  }

  /// Throws unless the point is on the app, and on the given window if there is one.
  static func requirePoint(_ point: Point, on app: ProcessRef, window: String? = nil) throws {
    let place = "The point (\(String(format: "%.0f, %.0f", point.x, point.y)))"
    let top = ScreenWindow.all.first { $0.frame.contains(point) && !letsClicksThrough($0) }
    let lineage = Element.lineage(at: point)
    // The menu bar is drawn by the system, and overlays may let clicks through. Only the hit test knows.
    let isOnDock = lineage.first?.pid.flatMap(ProcessFacts.executable(of:))?.hasSuffix("/Dock") == true
    let isOnOwnWindow = !isOnDock && ScreenWindow.of(app).contains { $0.id == top?.id }
    guard isOnOwnWindow || lineage.contains(where: { $0.pid == app.pid }) else {
      throw HelperError(
        .notActionable, "\(place) is \(top == nil ? "outside the windows of the app" : "on another program's window").",
        "Observe, and aim at a part of the app that shows. A window that stays on top must be moved first.")
    }
    guard let wanted = window.flatMap(Handles.element), !lineage.contains(wanted) else { return }
    if lineage.contains(where: { Handles.known($0) != nil }) {
      throw HelperError(.notActionable, "\(place) is covered by another window of the app.", "Close that first.")
    }
  }

  /// Uses Accessibility, because NSWorkspace can be stale and does not know about Spotlight.
  private static func hasKeyboard(_ app: ProcessRef) -> Bool {
    let focused = (try? Element.systemWide.read("AXFocusedApplication"))?.element("AXFocusedApplication")?.pid
    if focused == app.pid { return true }
    if let focused, !ScreenWindow.isPanelService(focused) { return false }
    // An app whose tree is off gives no answer, and a file panel answers for its app.
    let top = ScreenWindow.all.first { $0.isOrdinary && $0.layer == 0 && !ScreenWindow.isPanelService($0.pid) }
    return NSWorkspace.shared.frontmostApplication?.processIdentifier == app.pid
      && (top?.pid == app.pid || (focused != nil && top == nil))
  }

  private static func windowToRestore(_ app: ProcessRef) -> Element? {
    if ScreenWindow.of(app).contains(where: \.isOrdinary) { return nil }
    let windows = (try? app.element.read("AXWindows"))?.elements("AXWindows") ?? []
    return windows.first { (try? $0.read("AXMinimized"))?.flag("AXMinimized") == true }
  }

  /// The pointer is a window too, and the Dock keeps a transparent one over the whole display.
  private static func letsClicksThrough(_ window: ScreenWindow) -> Bool {
    window.layer > 1_000_000 || (window.layer == 20 && window.frame.matches(Rect(CGDisplayBounds(CGMainDisplayID()))))
  }
}
