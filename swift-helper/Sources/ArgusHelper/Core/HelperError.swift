/// A failure that names its cause and what to do next.
struct HelperError: Error, Encodable {
  enum Code: String, Encodable {
    case ambiguous, cancelled, interrupted, timeout, unsupported
    case appExited = "app_exited"
    case appNotFound = "app_not_found"
    case appNotResponding = "app_not_responding"
    case desktopUnavailable = "desktop_unavailable"
    case helperFailed = "helper_failed"
    case invalidArgument = "invalid_argument"
    case notActionable = "not_actionable"
    case outcomeUnknown = "outcome_unknown"
    case permissionDenied = "permission_denied"
  }

  let code: Code
  let message: String
  let next: String
  var sent: Int?

  init(_ code: Code, _ message: String, _ next: String) {
    self.code = code
    self.message = message
    self.next = next
  }

  init(wrapping error: Error) {
    self = error as? HelperError ?? HelperError(.helperFailed, "The helper failed: \(error).", "Observe, then go on.")
  }

  static func interrupted(_ cause: String) -> HelperError {
    HelperError(.interrupted, cause, "Observe to see what arrived before you go on. Nothing is repeated for you.")
  }
}

/// Runs input, and records in any error how much had been sent.
func counting(_ work: (inout Int) throws -> Void) throws {
  var sent = 0
  do {
    try work(&sent)
  } catch {
    var failure = HelperError(wrapping: error)
    sent += failure.sent ?? 0
    failure.sent = sent > 0 ? sent : nil
    throw failure
  }
}
