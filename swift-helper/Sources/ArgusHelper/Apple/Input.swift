import Foundation

/// The protocol's input methods. Guards and pacing are the same for every input device.
enum Input {
  static let isCliclickForced = environment["ARGUS_SCREEN_INPUT"] == "cliclick"
  /// The system's idle timer also counts posted keys, which must not be mistaken for the user's.
  static let lastOwnKeyAt = Shared(-Double.infinity)
  private static let minDragSteps = 8.0

  static func device(_ request: Request) throws -> InputDevice {
    // Checked first, because the event preflight caches its first result until the process exits.
    try Permission.accessibility.require()
    if !isCliclickForced, Events.areAvailable { return Events() }
    return try Cliclick(request)
  }

  static func move(_ given: Params.At, _ request: Request) throws -> Sent {
    Sent(method: "pointer move by \(try approach(given.at, on: given.app, request).name)")
  }

  static func click(_ given: Params.Click, _ request: Request) throws -> Sent {
    let modifiers = given.modifiers ?? []
    if !modifiers.isEmpty {
      try Keys.requireKnown(Chord(modifiers: modifiers, key: "space"))
      if given.holdMs > 0 {
        throw HelperError(.unsupported, "A click that is held takes no modifiers on a Mac.", "Leave one of them out.")
      }
    }
    let device = try approach(given.at, on: given.app, window: given.window, request)
    try counting { sent in
      if given.holdMs == 0 {
        return try device.click(given.button, at: given.at, count: given.count, holding: modifiers)
      }
      while sent < given.count {
        try Focus.requirePoint(given.at, on: given.app, window: given.window, request)
        try device.press(given.button, at: given.at)
        sent += 1
        defer { device.release(given.button, at: given.at) }
        _ = try request.wait(upTo: given.holdMs / 1000) {
          try Focus.requireKeyboard(given.app, request)
          return false
        }
      }
    }
    return Sent(method: "pointer click by \(device.name)")
  }

  static func drag(_ given: Params.Drag, _ request: Request) throws -> Sent {
    try Focus.requirePoint(given.to, on: given.app, request)
    let device = try approach(given.at, on: given.app, request)
    try counting { sent in
      var (at, done, steps) = (given.at, 0.0, 0.0)
      try device.press(.left, at: at)
      sent = 1
      defer { device.release(.left, at: at) }
      // A move immediately after the press is not recognized as a drag.
      try request.sleep(max(0.05, (given.holdMs ?? 0) / 1000))
      let (start, across, down) = (now, given.to.x - given.at.x, given.to.y - given.at.y)
      while done < 1 {
        try request.sleep(0.012)
        try Focus.requireKeyboard(given.app, request)
        steps += 1
        done = min(1, steps / minDragSteps, (now - start) * 1000 / max(1, given.durationMs))
        at = Point(x: given.at.x + across * done, y: given.at.y + down * done)
        try device.drag(to: at)
      }
    }
    return Sent(method: "pointer drag by \(device.name)")
  }

  static func scroll(_ given: Params.Scroll, _ request: Request) throws -> Sent {
    let device = try approach(given.at, on: given.app, request)
    try counting { sent in
      while sent < given.amount {
        try requireReady(given.app, request)
        try device.scroll(given.direction, at: given.at)
        sent += 1
      }
    }
    return Sent(method: "scroll wheel by \(device.name)")
  }

  static func keys(_ given: Params.Keys, _ request: Request) throws -> Sent {
    for chord in given.chords { try Keys.requireKnown(chord) }
    if given.chords.contains(where: { $0.key.count == 1 && $0.modifiers.allSatisfy { $0 == .shift } }) {
      try Layout.requireDirectInput()
    }
    let hasMediaKey = given.chords.contains { Keys.media.contains($0.key) }
    let device: InputDevice = try hasMediaKey ? Cliclick(request) : self.device(request)
    try counting { sent in
      for chord in given.chords {
        // The previous key may be opening the window that this one is meant for.
        if sent > 0 { _ = try settle(Params.Settle(app: given.app, quietMs: 30, firstMs: 0, limitMs: 500), request) }
        try requireReady(given.app, request)
        try asOwnKey { try device.hit(device is Cliclick ? Layout.current.byPlace(chord) : chord) }
        sent += 1
      }
    }
    return Sent(method: "keystrokes by \(device.name)")
  }

  static func text(_ given: Params.Text, _ request: Request) throws -> Sent {
    let device = try self.device(request)
    let window = try requireReady(given.app, request)
    try Layout.requireDirectInput()
    try counting { sent in
      for piece in Keys.pieces(of: given.text) {
        guard try requireReady(given.app, request) == window else {
          throw HelperError.interrupted("Another window of the app took the keyboard focus.")
        }
        try asOwnKey { try device.type(piece) }
        sent += piece.unicodeScalars.count
      }
    }
    return Sent(method: "keystrokes by \(device.name)")
  }

  private static func asOwnKey(_ send: () throws -> Void) rethrows {
    defer { lastOwnKeyAt.use { $0 = now } }
    try send()
  }

  /// Waits for the app to respond, which keeps its event queue short. Returns its focused window.
  @discardableResult
  private static func requireReady(_ app: ProcessRef, _ request: Request) throws -> Element? {
    let window = try app.ask(["AXFocusedWindow"], request).element("AXFocusedWindow")
    try Focus.requireKeyboard(app, request)
    try request.check()
    return window
  }

  /// Moves the pointer and checks again, because hovering can open something under it.
  private static func approach(_ point: Point, on app: ProcessRef, window: String? = nil, _ request: Request) throws
    -> InputDevice
  {
    let device = try self.device(request)
    try requireReady(app, request)
    try Focus.requirePoint(point, on: app, window: window, request)
    try device.move(to: point)
    try Focus.requirePoint(point, on: app, window: window, request)
    try requireReady(app, request)
    return device
  }
}
