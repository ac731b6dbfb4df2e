import Foundation

struct Handler {
  /// The request sends input or starts something, so only its handler can report how far it got.
  let hasEffect: Bool
  let run: (Data, Request) throws -> any Encodable

  static func reading<Given: Decodable, Reply: Encodable>(_ work: @escaping (Given, Request) throws -> Reply) -> Handler
  {
    Handler(hasEffect: false) { try work(decode($0), $1) }
  }

  static func acting<Given: Decodable, Reply: Encodable>(_ work: @escaping (Given, Request) throws -> Reply) -> Handler
  {
    Handler(hasEffect: true) { try work(decode($0), $1) }
  }

  private struct Line<Given: Decodable>: Decodable { let params: Given }

  private static func decode<Given: Decodable>(_ line: Data) throws -> Given {
    let decoder = JSONDecoder()
    decoder.keyDecodingStrategy = .convertFromSnakeCase
    // The decoder's own message could quote typed text.
    guard let given = try? decoder.decode(Line<Given>.self, from: line).params else {
      throw HelperError(.invalidArgument, "The parameters do not fit the method.", "See docs/pipe.md.")
    }
    return given
  }
}

/// Answers each request on a thread of its own, exactly once.
final class PipeServer {
  private struct Heading: Decodable {
    enum CodingKeys: String, CodingKey {
      case id, method, cancel
      case deadlineMs = "deadline_ms"
    }
    let id: Int?
    let method: String?
    let deadlineMs: Double?
    let cancel: Int?
  }

  private struct Answer: Encodable {
    enum CodingKeys: CodingKey { case id, result, error }
    let id: Int?
    let outcome: Result<any Encodable, HelperError>

    func encode(to encoder: Encoder) throws {
      var container = encoder.container(keyedBy: CodingKeys.self)
      try container.encode(id, forKey: .id)
      switch outcome {
      case .success(let result): try container.encode(result, forKey: .result)
      case .failure(let error): try container.encode(error, forKey: .error)
      }
    }
  }

  private static let cancelled = HelperError(.cancelled, "The request was cancelled.", "Observe, then go on.")
  private let handlers: [String: Handler]
  private let output: Shared<(Data) -> Void>
  private let running = Shared<[Int: (request: Request, hasEffect: Bool)]>([:])
  private let effects = DispatchGroup()

  init(handlers: [String: Handler], write: @escaping (Data) -> Void) {
    self.handlers = handlers
    self.output = Shared(write)
  }

  func receive(_ line: String) {
    if line.allSatisfy(\.isWhitespace) { return }
    let data = Data(line.utf8)
    let heading = try? JSONDecoder().decode(Heading.self, from: data)
    if let id = heading?.cancel { return stop(id, Self.cancelled) }
    guard let id = heading?.id, let method = heading?.method, let deadlineMs = heading?.deadlineMs else {
      return send(nil, .failure(HelperError(.invalidArgument, "The line is not a request.", "See docs/pipe.md.")))
    }
    guard let handler = handlers[method] else {
      return send(id, .failure(HelperError(.unsupported, "There is no method \"\(method)\".", "See docs/pipe.md.")))
    }
    let request = Request()
    running.use { $0[id] = (request, handler.hasEffect) }
    DispatchQueue.global().asyncAfter(deadline: .now() + deadlineMs / 1000) { [weak self, weak request] in
      if request != nil { self?.stop(id, HelperError(.timeout, "The deadline passed.", "Observe first.")) }
    }
    if handler.hasEffect { effects.enter() }
    // A thread that ends also frees what Apple's frameworks have autoreleased on it.
    Thread.detachNewThread { [self] in
      let outcome = Result<any Encodable, Error> {
        try request.check()
        return try handler.run(data, request)
      }
      finish(id, outcome.mapError(HelperError.init(wrapping:)))
      if handler.hasEffect { effects.leave() }
    }
  }

  /// Cancels running requests, and waits until held keys and buttons are released.
  func drain() {
    for id in running.use({ Array($0.keys) }) { stop(id, Self.cancelled) }
    _ = effects.wait(timeout: .now() + 3)
  }

  private func stop(_ id: Int, _ error: HelperError) {
    guard let entry = running.use({ $0[id] }) else { return }
    entry.request.stop(error)
    // An Accessibility call cannot be interrupted, but nobody needs to wait for a read.
    if !entry.hasEffect { finish(id, .failure(error)) }
  }

  private func finish(_ id: Int, _ outcome: Result<any Encodable, HelperError>) {
    if running.use({ $0.removeValue(forKey: id) }) != nil { send(id, outcome) }
  }

  private func send(_ id: Int?, _ outcome: Result<any Encodable, HelperError>) {
    let encoder = JSONEncoder()
    encoder.keyEncodingStrategy = .convertToSnakeCase
    encoder.outputFormatting = .withoutEscapingSlashes
    do {
      let line = try encoder.encode(Answer(id: id, outcome: outcome)) + [10]
      output.use { $0(line) }
    } catch {
      send(id, .failure(HelperError(wrapping: error)))
    }
  }
}
