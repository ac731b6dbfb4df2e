import Foundation

/// The texts of a table's rows, in view or not.
func readRows(_ given: Params.Rows, _ request: Request) throws -> Rows {
  try requireReadable(given.app, request)
  let end = now + given.budgetMs / 1000
  let isList = (try? Handles.element(given.handle)?.read("AXRole"))?.text("AXRole") == "AXList"
  let (all, shown) = isList ? ("AXChildren", "AXVisibleChildren") : ("AXRows", "AXVisibleRows")
  guard let facts = try? Handles.element(given.handle)?.read([all, shown]), let elements = facts.elements(all) else {
    throw HelperError(.unsupported, "That is no table whose rows can be listed.", "Scroll through it.")
  }
  var rows: [[String]] = []
  for row in elements.prefix(given.limit) where now < end {
    try request.check()
    rows.append(texts(in: row, depth: 4))
  }
  let first = facts.elements(shown)?.first.flatMap { elements.firstIndex(of: $0) }
  return Rows(rows: rows, total: elements.count, firstVisible: first ?? 0)
}

private func texts(in element: Element, depth: Int) -> [String] {
  guard let facts = try? element.read(["AXRole", "AXSubrole", "AXValue", "AXTitle", "AXChildren"]) else { return [] }
  if [facts.text("AXRole"), facts.text("AXSubrole")].contains("AXSecureTextField") { return [] }
  if let text = facts.label("AXValue") ?? facts.label("AXTitle") { return [text] }
  return depth > 0 ? (facts.elements("AXChildren") ?? []).flatMap { texts(in: $0, depth: depth - 1) } : []
}
