import CoreGraphics
import Foundation

/// Sends input as Quartz events, posted at the same point as hardware events.
final class Events: InputDevice {
  private static let flags: [Modifier: CGEventFlags] = [
    .cmd: .maskCommand, .shift: .maskShift, .alt: .maskAlternate, .ctrl: .maskControl, .fn: .maskSecondaryFn,
  ]
  private static let linesPerStep: Int32 = 3

  /// Posting reports no errors, so this must be checked first.
  static var areAvailable: Bool { CGPreflightPostEventAccess() && CGEvent(source: nil) != nil }

  let name = "CGEvent"
  private lazy var layout = Layout.current
  /// The current press. macOS 26 treats events as one drag only if they share a number.
  private var hold: (number: Int64, at: Point)?

  /// Releases input that a killed helper left held.
  static func releaseEverything() -> Nothing {
    let events = Events()
    let at = CGEvent(source: nil)?.location ?? .zero
    for button in Button.allCases where CGEventSource.buttonState(.combinedSessionState, button: kinds(button).button) {
      events.release(button, at: Point(x: Double(at.x), y: Double(at.y)))
    }
    // Caps Lock, 57, is a setting and not a held key.
    for code in CGKeyCode(0)..<128 where code != 57 && CGEventSource.keyState(.combinedSessionState, key: code) {
      try? events.post([events.key(code, down: false, flags: [])])
    }
    return Nothing()
  }

  func move(to point: Point) throws { try post([mouse(.mouseMoved, .left, point, clicks: 0)]) }

  func click(_ button: Button, at point: Point, count: Int, holding modifiers: [Modifier]) throws {
    let kinds = Self.kinds(button)
    let clicks: [CGEvent?] = (0..<max(1, min(3, count))).flatMap { click in
      [kinds.down, kinds.up].map { mouse($0, kinds.button, point, clicks: click + 1) }
    }
    for event in clicks { event?.flags = Self.flags(of: modifiers) }
    try post(holding(modifiers, around: clicks))
  }

  func press(_ button: Button, at point: Point) throws {
    let downs = Button.allCases.map {
      CGEventSource.counterForEventType(.hidSystemState, eventType: Self.kinds($0).down)
    }
    hold = (downs.map { Int64($0) }.reduce(1, +), point)
    try post([mouse(Self.kinds(button).down, Self.kinds(button).button, point)])
  }

  /// Apps and the window server use the deltas, which macOS does not compute for posted events.
  func drag(to point: Point) throws {
    let from = hold?.at ?? point
    let event = mouse(.leftMouseDragged, .left, point)
    event?.setIntegerValueField(.mouseEventDeltaX, value: Int64(point.x.rounded() - from.x.rounded()))
    event?.setIntegerValueField(.mouseEventDeltaY, value: Int64(point.y.rounded() - from.y.rounded()))
    hold?.at = point
    try post([event])
  }

  func release(_ button: Button, at point: Point) {
    try? post([mouse(Self.kinds(button).up, Self.kinds(button).button, point)])
    hold = nil
  }

  func scroll(_ direction: Direction, at point: Point) throws {
    let lines = direction == .up || direction == .left ? Self.linesPerStep : -Self.linesPerStep
    let isVertical = direction == .up || direction == .down
    let event = CGEvent(
      scrollWheelEvent2Source: nil, units: .line, wheelCount: 2, wheel1: isVertical ? lines : 0,
      wheel2: isVertical ? 0 : lines, wheel3: 0)
    // The user may have moved the pointer since.
    event?.location = CGPoint(x: point.x, y: point.y)
    event?.flags = []
    try post([event])
  }

  /// Sends the text, plus its key code if the layout has one, for apps that read only the key code.
  func type(_ character: String) throws {
    if let name = Keys.typedByName[character] { return try hit(Chord(modifiers: [], key: name)) }
    let stroke = layout.stroke(typing: character) ?? Stroke(code: 0)
    let units = Array(character.utf16)
    try post(
      [true, false].map { isDown in
        let event = key(stroke.code, down: isDown, flags: stroke.shift ? .maskShift : [])
        event?.keyboardSetUnicodeString(stringLength: units.count, unicodeString: units)
        return event
      })
  }

  func hit(_ chord: Chord) throws {
    guard let stroke = layout.stroke(for: chord) else {
      if chord.modifiers.isEmpty { return try type(chord.key) }
      throw HelperError(
        .invalidArgument, "The keyboard layout has no key for that shortcut.", "Choose it from the menu instead.")
    }
    let held = chord.modifiers + (stroke.shift && !chord.modifiers.contains(.shift) ? [.shift] : [])
    try post(holding(held, around: [true, false].map { key(stroke.code, down: $0, flags: Self.flags(of: held)) }))
  }

  /// Modifiers are sent as separate key events, because flags alone can leave one stuck.
  private func holding(_ held: [Modifier], around events: [CGEvent?]) -> [CGEvent?] {
    let flagsOfFirst = { (count: Int) in Self.flags(of: Array(held.prefix(count))) }
    let codes = held.compactMap { Keys.modifiers[$0] }
    let downs = codes.indices.map { key(codes[$0], down: true, flags: flagsOfFirst($0 + 1)) }
    let ups = codes.indices.reversed().map { key(codes[$0], down: false, flags: flagsOfFirst($0)) }
    return downs + events + ups
  }

  private static func flags(of modifiers: [Modifier]) -> CGEventFlags {
    CGEventFlags(modifiers.compactMap { flags[$0] })
  }

  private static func kinds(_ button: Button) -> (button: CGMouseButton, down: CGEventType, up: CGEventType) {
    switch button {
    case .left: return (.left, .leftMouseDown, .leftMouseUp)
    case .right: return (.right, .rightMouseDown, .rightMouseUp)
    case .middle: return (.center, .otherMouseDown, .otherMouseUp)
    }
  }

  /// Flags are always set, or a modifier that the user holds would alter the event.
  private func mouse(_ type: CGEventType, _ button: CGMouseButton, _ point: Point, clicks: Int = 1) -> CGEvent? {
    let event = CGEvent(
      mouseEventSource: nil, mouseType: type, mouseCursorPosition: CGPoint(x: point.x, y: point.y), mouseButton: button)
    event?.flags = []
    event?.setIntegerValueField(.mouseEventClickState, value: Int64(clicks))
    if let hold { event?.setIntegerValueField(.mouseEventNumber, value: hold.number) }
    return event
  }

  private func key(_ code: CGKeyCode, down: Bool, flags: CGEventFlags) -> CGEvent? {
    let event = CGEvent(keyboardEventSource: nil, virtualKey: code, keyDown: down)
    // Only on key down, because Fn can stick.
    event?.flags = down ? flags.union(Self.ownFlags(of: code)) : flags
    return event
  }

  /// What a real keyboard adds to arrows, function keys and the keypad. Hot keys do not match without it.
  private static func ownFlags(of code: CGKeyCode) -> CGEventFlags {
    switch code {
    case 123...126: return [.maskSecondaryFn, .maskNumericPad]
    case 96...122: return .maskSecondaryFn
    case 65...92: return .maskNumericPad
    default: return []
    }
  }

  /// Posts all events or none, without interruption, so that every key down has its key up.
  private func post(_ events: [CGEvent?]) throws {
    let made = events.compactMap { $0 }
    guard made.count == events.count else {
      throw HelperError(.desktopUnavailable, "macOS would not make an input event.", "Set ARGUS_SCREEN_INPUT=cliclick.")
    }
    for event in made {
      event.post(tap: .cghidEventTap)
      // Apps drop events that come with no gap.
      Thread.sleep(forTimeInterval: 0.003)
    }
  }
}
