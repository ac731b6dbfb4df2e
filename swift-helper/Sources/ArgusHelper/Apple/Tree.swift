import Foundation

func readTree(_ given: Params.Tree, _ request: Request) throws -> Tree {
  let app = given.app
  try app.requireRunning()
  try LoginSession.requireUsable()
  try Permission.accessibility.require()
  try ChromiumTrees.enable(in: app, request)
  let before = ScreenWindow.of(app)
  let facts = try app.ask(["AXWindows", "AXChildren", "AXMenuBar", "AXFocusedWindow", "AXFocusedUIElement"], request)
  let walk = Walk(
    budget: given.budgetMs / 1000, thorough: given.thorough, focused: facts.element("AXFocusedUIElement"), request)
  // Each of the three sources omits something that another has.
  try walk.read(
    (facts.elements("AXWindows") ?? []) + (facts.elements("AXChildren") ?? [])
      + [facts.element("AXMenuBar")].compactMap { $0 })
  try walk.read(before.compactMap { floater(in: $0, missingFrom: walk.nodes) })

  // One unresponsive page only leaves a gap in the tree. An unresponsive app has hung.
  if walk.hadTimeout { _ = try app.ask(["AXRole"], request) }
  try app.requireRunning()
  Handles.trim(keeping: walk.nodes)

  var nodes = walk.nodes
  let shown = ScreenWindow.of(app)
  let windows = placeWindows(of: &nodes, among: shown, focused: facts.element("AXFocusedWindow").flatMap(Handles.known))
  return Tree(windows: windows, nodes: nodes, truncated: walk.truncated, disturbed: shown != before)
}

/// Finds a menu or popover that the walk did not reach. One that a table opens is not among its rows.
private func floater(in window: ScreenWindow, missingFrom nodes: [Node]) -> Element? {
  let at = window.frame.centre
  let isKnown = nodes.contains { node in
    if Walk.floating.contains(node.role) { return node.frame?.contains(at) == true }
    return node.parent < 0 && node.frame?.matches(window.frame) == true
  }
  guard !isKnown, window.isOrdinary || window.isMenu else { return nil }
  return Element.lineage(at: at).last { element in
    element.pid == window.pid && Walk.floating.contains((try? element.read("AXRole"))?.text("AXRole") ?? "")
  }
}

/// Front to back, with the menu bar last. A window's id is the handle of its node.
private func placeWindows(of nodes: inout [Node], among shown: [ScreenWindow], focused: String?) -> [Window] {
  var (popups, bars): ([Window], [Window]) = ([], [])
  var ranked: [(rank: Int, window: Window)] = []
  var unclaimed = Array(shown.enumerated())
  for (index, node) in nodes.enumerated() {
    let isPopup = node.role == "AXMenu" || node.role == "AXPopover"
    guard node.parent < 0 || isPopup else { continue }
    nodes[index].window = node.handle
    let match = unclaimed.firstIndex { node.frame?.matches($0.element.frame) == true }
    let rank = match.map { unclaimed.remove(at: $0).offset }
    var window = Window(id: node.handle, frame: node.frame)
    if isPopup {
      window.kind = .popup
      popups.insert(window, at: 0)
    } else if node.role == "AXMenuBar" {
      window.kind = .menubar
      bars.append(window)
    } else {
      window.title = node.name ?? ""
      window.modal = node.states.contains("modal")
      window.dialog = window.modal
      window.focused = node.handle == focused || (node.role == "AXSheet" && rank == 0)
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
  return popups + ranked.sorted { $0.rank < $1.rank }.map(\.window) + bars
}
