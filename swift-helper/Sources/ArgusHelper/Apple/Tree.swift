import Foundation

func readTree(_ given: Params.Tree, _ request: Request) throws -> Tree {
  let app = given.app
  try requireReadable(app, request)
  let before = ScreenWindow.of(app)
  let facts = try app.ask(Attributes.rootNames + ["AXFocusedWindow", "AXFocusedUIElement"], request)
  let walk = Walk(
    budget: given.budgetMs / 1000, thorough: given.thorough, focused: facts.element("AXFocusedUIElement"), request)
  try walk.read(facts.roots)
  try walk.read(before.compactMap { floater(in: $0, missingFrom: walk) })

  // One unresponsive page only leaves a gap in the tree. An unresponsive app has hung.
  if walk.hadTimeout { _ = try app.ask(["AXRole"], request) }
  try app.requireRunning()
  Handles.trim(keeping: walk.nodes)

  let shown = ScreenWindow.of(app)
  let windows = placeWindows(of: walk, among: shown, facts)
  var nodes = walk.nodes
  let ids = Set(windows.map(\.id))
  for index in nodes.indices where ids.contains(nodes[index].handle) { nodes[index].window = nodes[index].handle }
  let isElsewhere = !windows.contains { $0.kind == .normal } && ScreenWindow.mayBeOnAnotherSpace(app)
  return Tree(
    windows: windows, nodes: nodes, truncated: walk.truncated, disturbed: shown != before,
    elsewhere: isElsewhere ? true : nil)
}

func requireReadable(_ app: ProcessRef, _ request: Request) throws {
  try app.requireRunning()
  try LoginSession.requireUsable()
  try Permission.accessibility.require()
  try ChromiumTrees.enable(in: app, request)
}

extension Attributes {
  /// Each omits something that another has.
  static let rootNames: [String] = ["AXWindows", "AXChildren", "AXMenuBar", "AXExtrasMenuBar"]

  /// Of an app's own element.
  var roots: [Element] { Self.rootNames.flatMap { elements($0) ?? [element($0)].compactMap { $0 } } }
}

/// Finds a menu or popover that the walk did not reach. One that a table opens is not among its rows.
private func floater(in window: ScreenWindow, missingFrom walk: Walk) -> Element? {
  let at = window.frame.centre
  let isKnown = walk.nodes.indices.contains { (index: Int) -> Bool in
    let node = walk.nodes[index]
    if walk.popups.contains(index) || node.role == "AXSheet" { return node.frame?.contains(at) == true }
    return node.parent < 0 && node.frame?.matches(window.frame) == true
  }
  guard !isKnown, window.isContent || window.isMenu else { return nil }
  return Element.lineage(at: at).last { element in
    element.pid == window.pid && Walk.floating.contains((try? element.read("AXRole"))?.text("AXRole") ?? "")
  }
}

/// Front to back, with the menu bars last. A window's id is the handle of its node.
private func placeWindows(of walk: Walk, among shown: [ScreenWindow], _ app: Attributes) -> [Window] {
  let (nodes, focused) = (walk.nodes, app.element("AXFocusedWindow").flatMap(Handles.known))
  let statusBar = app.element("AXExtrasMenuBar").flatMap(Handles.known)
  var (popups, bars): ([Window], [Window]) = ([], [])
  var ranked: [(rank: Int, window: Window)] = []
  var unclaimed = Array(shown.enumerated())
  for (index, node) in nodes.enumerated() where node.parent < 0 || walk.popups.contains(index) {
    let match = unclaimed.firstIndex { node.frame?.matches($0.element.frame) == true }
    let rank = match.map { unclaimed.remove(at: $0).offset }
    var window = Window(id: node.handle, frame: node.frame)
    if walk.popups.contains(index) || node.role == "AXHelpTag" {
      window.kind = node.role == "AXHelpTag" ? .tooltip : .popup
      popups.insert(window, at: 0)
    } else if node.role == "AXMenuBar" {
      let items: [Rect] = nodes.filter { $0.parent == index }.compactMap(\.frame)
      guard let first = items.first else { continue }
      window.kind = .menubar
      // The bar of the status items reports a frame far from them.
      if node.handle == statusBar { window.frame = items.reduce(first) { $0.union($1) } }
      bars.append(window)
    } else {
      window.title = node.name ?? ""
      window.modal = node.states.contains("modal")
      window.dialog = window.modal
      window.focused = node.handle == focused || (node.role == "AXSheet" && rank == 0)
      window.owner = walk.owners[index].map { nodes[$0].handle }
      // A window without a title bar has no subrole of its own.
      window.frameless = node.role == "AXWindow" && (node.subrole ?? "AXUnknown") == "AXUnknown" ? true : nil
      ranked.append((rank ?? (window.modal ? -1 : shown.count + index), window))
    }
  }
  // An app that draws everything itself has windows, but no nodes for them.
  if ranked.isEmpty {
    ranked = unclaimed.filter(\.element.isOrdinary).map {
      (
        $0.offset,
        Window(id: "screen.\($0.element.id)", title: $0.element.title ?? "", frame: $0.element.frame, focused: true)
      )
    }
  }
  let sheets = Set(nodes.filter { $0.role == "AXSheet" }.map(\.handle))
  return popups + withOwners(ranked.sorted { $0.rank < $1.rank }.map(\.window), of: sheets) + bars
}

/// A sheet that is a child of the app itself belongs to the nearest window behind it.
private func withOwners(_ windows: [Window], of sheets: Set<String>) -> [Window] {
  windows.indices.map { (index: Int) -> Window in
    var window = windows[index]
    guard sheets.contains(window.id), window.owner == nil, let at = window.frame?.centre else { return window }
    window.owner = windows.dropFirst(index + 1).first { $0.frame?.contains(at) == true }?.id
    return window
  }
}
