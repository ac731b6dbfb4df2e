/// Input through cliclick. Commands go in on stdin, which keeps typed text out of the process list, and
/// one character at a time, so that the focus is checked before each.
struct Cliclick: InputDevice {
  static let homebrewFolders = ["/opt/homebrew/bin", "/usr/local/bin"]

  let name = "cliclick"
  let tool: Tool
  let request: Request

  init(_ request: Request, tool: Tool? = Tool("cliclick", in: Cliclick.homebrewFolders)) throws {
    guard let tool else {
      throw HelperError(
        .desktopUnavailable, "This input needs cliclick, which is not installed.", "Run `brew install cliclick`.")
    }
    self.tool = tool
    self.request = request
  }

  /// Without "=" a minus sign would mean a relative move, and a decimal point is refused.
  static func place(_ point: Point) -> String {
    [point.x, point.y].map { "=\(Int(max(-1e9, min(1e9, $0)).rounded()))" }.joined(separator: ",")
  }

  static func commands(for chord: Chord) -> [String] {
    let name = Keys.typedByName[chord.key] ?? chord.key
    let key = name.count == 1 ? "t:\(name)" : "kp:\(name)"
    let held = chord.modifiers.map(\.rawValue).joined(separator: ",")
    return held.isEmpty ? [key] : ["kd:\(held)", key, "ku:\(held)"]
  }

  func move(to point: Point) throws { try run(["m:\(Self.place(point))"], request) }

  func click(_ button: Button, at point: Point, count: Int, holding modifiers: [Modifier]) throws {
    guard button == .left || (button == .right && count == 1) else { throw lacks("such a click") }
    let verb = button == .right ? "rc" : count == 1 ? "c" : count == 2 ? "dc" : "tc"
    let held = modifiers.map(\.rawValue).joined(separator: ",")
    let (down, up): ([String], [String]) = held.isEmpty ? ([], []) : (["kd:\(held)"], ["ku:\(held)"])
    let release: [String] = button == .left ? ["du:\(Self.place(point))"] : []
    try send(down + ["\(verb):\(Self.place(point))"] + up, undo: release + up)
  }

  func press(_ button: Button, at point: Point) throws {
    guard button == .left else { throw lacks("way to hold that button") }
    try send(["dd:\(Self.place(point))"], undo: ["du:\(Self.place(point))"])
  }

  func drag(to point: Point) throws { try run(["dm:\(Self.place(point))"], request) }
  func release(_ button: Button, at point: Point) { try? run(["du:\(Self.place(point))"], Request()) }
  func scroll(_ direction: Direction, at point: Point) throws { throw lacks("scroll wheel") }
  func type(_ character: String) throws { try hit(Chord(modifiers: [], key: character)) }

  func hit(_ chord: Chord) throws {
    let commands = Self.commands(for: chord)
    try send(commands, undo: commands.filter { $0.hasPrefix("ku:") })
  }

  /// A run that was killed or failed late may have left a key or button down, and its input may have arrived.
  private func send(_ commands: [String], undo: [String]) throws {
    try request.check()
    do {
      try run(commands, request)
    } catch var error as HelperError {
      if !undo.isEmpty { try? run(undo, Request()) }
      if [.cancelled, .timeout, .outcomeUnknown].contains(error.code) { error.sent = 1 }
      throw error
    }
  }

  private func run(_ commands: [String], _ request: Request) throws {
    // A last key press is often lost unless another command follows it.
    let outcome = try tool.run(
      ["-f", "-"], input: (commands + ["w:50"]).joined(separator: "\n") + "\n", limit: 5, request)
    // It exits with 0 after both of these errors. Its output is not forwarded, because it quotes the typed character.
    if outcome.stderr.contains("Accessibility privileges not enabled") {
      throw HelperError(.permissionDenied, "cliclick has no Accessibility permission.", "Run `argus-mcp --doctor`.")
    }
    if outcome.stderr.contains("Unable to get key code") {
      throw HelperError(
        .notActionable, "cliclick cannot type a character that the keyboard layout lacks.",
        "Switch the layout, or unset ARGUS_SCREEN_INPUT.")
    }
    if outcome.status != 0 || !outcome.stderr.isEmpty {
      throw HelperError(
        .outcomeUnknown, "cliclick failed or warned (status \(outcome.status)), so the input may not have arrived.",
        "Observe to see whether it did. Do not repeat it blindly.")
    }
  }

  private func lacks(_ what: String) -> HelperError {
    HelperError(.unsupported, "cliclick has no \(what).", "Use keys instead, or unset ARGUS_SCREEN_INPUT.")
  }
}
