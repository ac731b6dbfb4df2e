// The shapes of docs/pipe.md. On the wire their keys are in snake case.

let protocolVersions = 1...3

struct Nothing: Codable {}

struct ProcessRef: Codable, Hashable {
  let pid: Int32
  let started: String
}

enum Button: String, Decodable, CaseIterable { case left, right, middle }
enum Direction: String, Decodable { case up, down, left, right }
enum Modifier: String, Decodable { case cmd, ctrl, alt, shift, fn, `super` }

struct Chord: Decodable {
  let modifiers: [Modifier]
  let key: String
}

enum Params {
  struct Hello: Decodable {
    let `protocol`: Int
    let newest: Int?
  }
  struct Check: Decodable {
    let thorough: Bool
    let prompt: Bool?
  }
  struct App: Decodable { let app: ProcessRef }
  struct Launch: Decodable {
    let target: String
    let args: [String]
    let env: [String: String]?
    let cwd: String?
    let fresh: Bool?
  }
  struct Launched: Decodable { let launch: String }
  struct Output: Decodable {
    let launch: String
    let stdout: Int
    let stderr: Int
    let system: Int?
  }
  struct Clipboard: Decodable { let since: String? }
  struct Quit: Decodable {
    let app: ProcessRef
    let force: Bool
    let terminate: Bool?
  }
  struct Resize: Decodable {
    let app: ProcessRef
    let window: String
    let width: Double
    let height: Double
  }
  struct Rows: Decodable {
    let app: ProcessRef
    let handle: String
    let limit: Int
    let budgetMs: Double
  }
  struct Activate: Decodable {
    let app: ProcessRef
    let window: String?
  }
  struct Tree: Decodable {
    let app: ProcessRef
    let budgetMs: Double
    let thorough: Bool
  }
  struct At: Decodable {
    let app: ProcessRef
    let at: Point
  }
  struct Perform: Decodable {
    enum Action: String, Decodable { case press, reveal, cancel, increment, decrement }
    let app: ProcessRef
    let handle: String
    let action: Action
  }
  struct Click: Decodable {
    let app: ProcessRef
    let at: Point
    let window: String?
    let button: Button
    let count: Int
    let holdMs: Double
    let modifiers: [Modifier]?
  }
  struct Drag: Decodable {
    let app: ProcessRef
    let at: Point
    let to: Point
    let durationMs: Double
    let holdMs: Double?
  }
  struct Scroll: Decodable {
    let app: ProcessRef
    let at: Point
    let direction: Direction
    let amount: Int
  }
  struct Keys: Decodable {
    let app: ProcessRef
    let chords: [Chord]
  }
  struct Text: Decodable {
    let app: ProcessRef
    let text: String
  }
  struct Settle: Decodable {
    let app: ProcessRef
    let quietMs: Double
    let firstMs: Double
    let limitMs: Double
  }
  struct Capture: Decodable {
    let app: ProcessRef?
    let region: Rect?
    var others: [ProcessRef]?
  }
  struct Recognize: Decodable {
    let app: ProcessRef
    let others: [ProcessRef]?
  }
}

struct Hello: Encodable {
  let `protocol`: Int
  let platform = "macos"
}
struct Version: Encodable {
  let version: String?
  let stale: Bool?
}
struct Sent: Encodable { let method: String }
struct Front: Encodable {
  let front: Bool
  let keyboardIdleMs: Double
}
struct Screenshot: Encodable {
  let png: String
  let frame: Rect
  let width: Int
  let height: Int
  let covered: Bool
}
struct TextLine: Encodable {
  struct Word: Encodable {
    let text: String
    let frame: Rect
  }
  let text: String
  let frame: Rect
  let confidence: Double
  let words: [Word]?
}

struct Check: Encodable {
  let name: String
  let ok: Bool
  var required = true
  let detail: String
  var fix: String?
  var code: HelperError.Code?
}

struct AppFacts: Encodable {
  let pid: Int32
  let started: String
  let id: String
  let name: String
  let aliases: [String]
  let ancestor: Bool
  let hasWindow: Bool
  let accessory: Bool?
  let path: String?
}

struct Owner: Encodable {
  let pid: Int32
  let started: String
  let ancestors: [Int32]
}

struct Rows: Encodable {
  let rows: [[String]]
  let total: Int
  let firstVisible: Int
}

struct LaunchStatus: Encodable {
  /// With neither a code nor a signal, the app has exited for an unknown reason.
  struct Exit: Encodable, Equatable {
    var code: Int?
    var signal: String?
  }
  var pids: [Int32] = []
  var exit: Exit?
  let stderr: String
}

struct OutputPiece: Encodable {
  let data: String
  let end: Int
}

struct SystemLog: Encodable {
  struct Entry: Encodable {
    let level: String
    let message: String
    let subsystem: String
    let sender: String
  }
  let entries: [Entry]
  let end: Int
  let gap: String?
}

struct CrashReport: Encodable {
  let exception: String?
  let signal: String?
  let reasons: [String]
  let frames: [String]
  let path: String
}

struct Output: Encodable {
  let stdout: OutputPiece
  let stderr: OutputPiece
  let system: SystemLog
  let exit: LaunchStatus.Exit?
  let crash: CrashReport?
}

struct ClipboardFacts: Encodable {
  let version: String
  var text: String?
}

struct Window: Encodable {
  enum Kind: String, Encodable { case normal, popup, tooltip, menubar }
  let id: String
  var title = ""
  var kind = Kind.normal
  var frame: Rect?
  var dialog = false
  var modal = false
  var focused = false
  var owner: String?
  var frameless: Bool?
}

struct Node: Encodable {
  let handle: String
  var parent = -1
  let role: String
  var subrole: String?
  var name: String?
  var description: String?
  var help: String?
  var placeholder: String?
  var value: String?
  var valueCut: Bool?
  var valueText: String?
  var minimum: Double?
  var maximum: Double?
  var identifier: String?
  var actions: [String]?
  var length: Int?
  var label: String?
  var states: [String] = []
  var frame: Rect?
  var window: String?
  var unread: Int?
}

struct Tree: Encodable {
  let windows: [Window]
  let nodes: [Node]
  let truncated: Bool
  let disturbed: Bool
  let elsewhere: Bool?
  let toolkit = "ax"
}

struct Dump: Encodable {
  let nodes: [Node]
  let truncated: Bool
}
