import Foundation

/// The ids by which the server refers to elements.
enum Handles {
  private struct Table {
    var byElement: [Element: String] = [:]
    var byHandle: [String: Element] = [:]
    var issued = 0
  }

  private static let maxKept = 50_000
  // So that a handle from a killed helper matches nothing here.
  private static let prefix = String(UUID().uuidString.prefix(6))
  private static let table = Shared(Table())

  static func known(_ element: Element) -> String? { table.use { $0.byElement[element] } }
  static func element(_ handle: String) -> Element? { table.use { $0.byHandle[handle] } }

  static func issue(_ element: Element) -> String {
    table.use { table in
      if let known = table.byElement[element] { return known }
      table.issued += 1
      let handle = "\(prefix).\(table.issued)"
      table.byElement[element] = handle
      table.byHandle[handle] = element
      return handle
    }
  }

  static func trim(keeping nodes: [Node]) {
    table.use { table in
      guard table.byHandle.count > maxKept else { return }
      let live = Set(nodes.map(\.handle))
      table.byElement = table.byElement.filter { live.contains($0.value) }
      table.byHandle = table.byHandle.filter { live.contains($0.key) }
    }
  }
}
