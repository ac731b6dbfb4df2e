import ApplicationServices
import CoreGraphics
import Foundation

/// The window moves as far as it must to stay on the main display, if that is where it is.
func resize(_ given: Params.Resize, _ request: Request) throws -> Sent {
  try requireReadable(given.app, request)
  guard let window = Handles.element(given.window), let frame = (try? window.read(["AXPosition", "AXSize"]))?.frame
  else {
    throw HelperError(.notActionable, "That window is not on the screen.", "Observe, then try again.")
  }
  let display = Rect(CGDisplayBounds(CGMainDisplayID()))
  var origin = CGPoint(x: frame.x, y: frame.y)
  if display.contains(frame.centre) {
    origin = CGPoint(
      x: max(0, min(frame.x, display.width - given.width)), y: max(0, min(frame.y, display.height - given.height)))
  }
  var size = CGSize(width: given.width, height: given.height)
  // On macOS 26 a position that is set afterwards can undo the size.
  if let place = AXValueCreate(.cgPoint, &origin) {
    _ = AXUIElementSetAttributeValue(window.raw, "AXPosition" as CFString, place)
  }
  guard let extent = AXValueCreate(.cgSize, &size),
    AXUIElementSetAttributeValue(window.raw, "AXSize" as CFString, extent) == .success
  else {
    throw HelperError(.notActionable, "The window cannot be resized.", "Leave the step out.")
  }
  return Sent(method: "AXSize")
}
