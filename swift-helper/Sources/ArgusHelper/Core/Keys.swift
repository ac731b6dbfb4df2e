/// A key on the keyboard, and whether Shift goes with it.
struct Stroke: Equatable {
  let code: UInt16
  var shift = false
}

enum Keys {
  /// The keys that are in the same place in every layout, by cliclick's names.
  static let named: [String: UInt16] = {
    var codes: [String: UInt16] = [
      "return": 36, "enter": 76, "esc": 53, "tab": 48, "space": 49, "delete": 51, "fwd-delete": 117,
      "home": 115, "end": 119, "page-up": 116, "page-down": 121,
      "arrow-left": 123, "arrow-right": 124, "arrow-down": 125, "arrow-up": 126,
      "num-clear": 71, "num-divide": 75, "num-enter": 76, "num-equals": 81, "num-minus": 78, "num-multiply": 67,
      "num-plus": 69,
    ]
    let functionKeys: [UInt16] = [122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111, 105, 107, 113, 106]
    let keypadDigits: [UInt16] = [82, 83, 84, 85, 86, 87, 88, 89, 91, 92]
    for (index, code) in functionKeys.enumerated() { codes["f\(index + 1)"] = code }
    for (digit, code) in keypadDigits.enumerated() { codes["num-\(digit)"] = code }
    return codes
  }()

  /// These are not key events, so only cliclick can send them.
  static let media: Set<String> = [
    "mute", "volume-up", "volume-down", "brightness-up", "brightness-down", "play-pause", "play-next", "play-previous",
    "keys-light-up", "keys-light-down", "keys-light-toggle",
  ]

  static let modifiers: [Modifier: UInt16] = [.cmd: 55, .shift: 56, .alt: 58, .ctrl: 59, .fn: 63]

  /// The characters that are typed as their keys: a text event that starts with a line break can be dropped.
  static let typedByName: [String: String] = [
    "\n": "return", "\r": "return", "\r\n": "return", "\t": "tab", " ": "space",
  ]

  static func requireKnown(_ chord: Chord) throws {
    let isKey = named[chord.key] != nil || media.contains(chord.key) || chord.key.count == 1
    guard let unknown = isKey ? chord.modifiers.first(where: { modifiers[$0] == nil })?.rawValue : chord.key else {
      return
    }
    throw HelperError(.invalidArgument, "A Mac has no key \"\(unknown)\".", "Leave it out.")
  }

  /// What each key event carries: one whole character, unless that is over an event's 20 UTF-16 units.
  static func pieces(of text: String) -> [String] {
    text.flatMap { $0.utf16.count <= 20 ? [String($0)] : $0.unicodeScalars.map { String($0) } }
  }
}
