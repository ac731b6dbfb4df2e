import Foundation

/// Seconds on a monotonic clock.
var now: Double { ProcessInfo.processInfo.systemUptime }

/// State that several requests share.
final class Shared<Value>: @unchecked Sendable {
  private let lock = NSLock()
  private var value: Value

  init(_ value: Value) { self.value = value }

  func use<Result>(_ work: (inout Value) throws -> Result) rethrows -> Result {
    lock.lock()
    defer { lock.unlock() }
    return try work(&value)
  }
}

/// A running request and its cancellation state.
final class Request {
  private let reason = Shared<HelperError?>(nil)
  private let wakeUp = DispatchSemaphore(value: 0)

  func stop(_ error: HelperError) {
    reason.use { $0 = $0 ?? error }
    wakeUp.signal()
  }

  func check() throws {
    if let error = reason.use({ $0 }) { throw error }
  }

  func sleep(_ seconds: Double) throws {
    try check()
    _ = wakeUp.wait(timeout: .now() + seconds)
    try check()
  }

  /// Polls until the condition holds or the timeout passes.
  func wait(upTo seconds: Double, until isDone: () throws -> Bool) throws -> Bool {
    let end = now + seconds
    while try !isDone() {
      if now >= end { return false }
      try sleep(0.005)
    }
    return true
  }
}
