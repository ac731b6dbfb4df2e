import ApplicationServices

private func name(of action: Params.Perform.Action) -> String {
  switch action {
  case .press: return "AXPress"
  case .reveal: return "AXScrollToVisible"
  case .cancel: return "AXCancel"
  case .increment: return "AXIncrement"
  case .decrement: return "AXDecrement"
  }
}

/// `unsupported` means that nothing was sent. After any other failure, a click could act twice.
func perform(_ given: Params.Perform, _ request: Request) throws -> Sent {
  let action = name(of: given.action)
  let unsupported = HelperError(.unsupported, "The element does not offer \(action).", "Use the pointer.")
  let statusBar = try given.app.ask(["AXExtrasMenuBar"], request).element("AXExtrasMenuBar")
  let offered: [String]?
  do {
    offered = try Handles.element(given.handle)?.actions()
  } catch is Element.Failure {
    offered = nil
  }
  guard let offered, let element = Handles.element(given.handle) else {
    throw HelperError(.notActionable, "The element is gone.", "Observe, then try again.")
  }
  // An unsupported press fails with a generic error, which is indistinguishable from a press that worked.
  guard offered.contains(action) else { throw unsupported }
  if let statusBar, element.lineage.contains(where: { $0.element == statusBar }) {
    // A status item's menu opens while another app keeps the keyboard.
    try LoginSession.requireUsable()
  } else {
    if given.action == .press, Input.isCliclickForced { throw unsupported }
    try Focus.requireKeyboard(given.app, request)
  }
  try request.check()
  let status = element.perform(action)
  // A press that ends the app is never answered.
  if status == .success || given.app.state == .exited { return Sent(method: action) }
  // Scrolling is safe to repeat.
  if given.action == .reveal { throw unsupported }
  throw HelperError(
    .outcomeUnknown,
    "The app did not confirm the press (AXError \(status.rawValue)). A press that opens a menu or dialog can end like this.",
    "Check what changed. Do not repeat it blindly.")
}
