import AppKit
import Foundation

/// The count needs no permission. Reading the text may raise a privacy prompt, so only what is new is read.
func readClipboard(_ given: Params.Clipboard, _ request: Request) throws -> ClipboardFacts {
  try LoginSession.requireUsable()
  let board = NSPasteboard.general
  let version = String(board.changeCount)
  guard let since = given.since, since != version else { return ClipboardFacts(version: version) }
  // Password managers mark what they copy: nspasteboard.org.
  let types: [NSPasteboard.PasteboardType] = board.types ?? []
  if types.contains(NSPasteboard.PasteboardType("org.nspasteboard.ConcealedType")) {
    throw HelperError(.permissionDenied, "It holds something that is marked as concealed.", "Copy something else.")
  }
  guard types.contains(.string) else { return ClipboardFacts(version: version) }
  guard let text = board.string(forType: .string) else {
    throw HelperError(.permissionDenied, "macOS did not give its text.", "Allow pasting when macOS asks.")
  }
  return ClipboardFacts(version: version, text: text)
}
