import Foundation

/// The maximum wait for a first change. Most changes cannot be detected here, so the server reads the tree again.
private let maxFirstChangeWait = 0.05

/// Waits until the app responds, and its windows and focused element stop changing.
func settle(_ given: Params.Settle, _ request: Request) throws -> [String: Bool] {
  let start = now
  var (last, lastChange, changed) = (try Signs(of: given.app, request), now, false)
  while true {
    try request.sleep(0.01)
    let signs = try Signs(of: given.app, request)
    if signs != last { (last, lastChange, changed) = (signs, now, true) }
    let isQuiet = now - lastChange >= given.quietMs / 1000
    if isQuiet, changed || now - start >= min(given.firstMs / 1000, maxFirstChangeWait) {
      return ["settled": true, "changed": changed]
    }
    if now - start > (given.limitMs + given.quietMs) / 1000 { return ["settled": false, "changed": changed] }
  }
}

private struct Signs: Equatable {
  let windows: [ScreenWindow]
  let focused: Element?
  let frame: Rect?
  let length: Double?

  init(of app: ProcessRef, _ request: Request) throws {
    focused = try app.ask(["AXFocusedUIElement"], request).element("AXFocusedUIElement")
    let facts = try? focused?.read(["AXPosition", "AXSize", "AXNumberOfCharacters"])
    frame = facts?.frame
    length = facts?.number("AXNumberOfCharacters")
    windows = ScreenWindow.of(app)
  }
}
