// swift-format-ignore-file
@_exported import CoreGraphics

public enum AXError: Int32 {
  case success = 0, failure = -25200, illegalArgument = -25201, invalidUIElement = -25202, cannotComplete = -25204
  case attributeUnsupported = -25205, actionUnsupported = -25206, notImplemented = -25208, apiDisabled = -25211, noValue = -25212
}

public enum AXValueType: UInt32 { case illegal = 0, cgPoint = 1, cgSize = 2, cgRect = 3, cfRange = 4, axError = 5 }

public struct AXCopyMultipleAttributeOptions: OptionSet {
  public let rawValue: UInt32
  public init(rawValue: UInt32) { self.rawValue = rawValue }
  public static let stopOnError = Self(rawValue: 1)
}

/// Its identity is "pid:number".
public final class AXUIElement: SimulatedObject {
  init(_ identity: String) { super.init(typeID: AXUIElementGetTypeID(), identity: identity) }
}

public final class AXValue: SimulatedObject {
  let type: AXValueType
  let numbers: [Double]

  init(_ type: AXValueType, _ numbers: [Any]) {
    self.type = type
    self.numbers = numbers.map { $0 as? Double ?? .nan }
    super.init(typeID: AXValueGetTypeID(), identity: UUID().uuidString)
  }
}

public func AXUIElementGetTypeID() -> CFTypeID { 1 }
public func AXValueGetTypeID() -> CFTypeID { 2 }
public func AXUIElementCreateSystemWide() -> AXUIElement { AXUIElement("0:0") }
public func AXUIElementCreateApplication(_ pid: pid_t) -> AXUIElement { AXUIElement("\(pid):0") }
public func AXIsProcessTrusted() -> Bool { Simulator.call("isTrusted") as? Bool == true }

public func AXIsProcessTrustedWithOptions(_ options: CFDictionary?) -> Bool {
  if (options as? [String: Any])?["AXTrustedCheckOptionPrompt"] as? Bool == true { Simulator.call("prompt", "Accessibility") }
  return AXIsProcessTrusted()
}

public func AXValueGetValue(_ value: AXValue, _ theType: AXValueType, _ valuePtr: UnsafeMutableRawPointer) -> Bool {
  guard theType == value.type else { return false }
  for (index, number) in value.numbers.enumerated() { valuePtr.assumingMemoryBound(to: CGFloat.self)[index] = CGFloat(number) }
  return true
}

public func AXUIElementGetPid(_ element: AXUIElement, _ pid: UnsafeMutablePointer<pid_t>) -> AXError {
  pid.pointee = pid_t(element.identity.prefix { $0 != ":" }) ?? 0
  return pid.pointee > 0 ? .success : .invalidUIElement
}

public func AXUIElementSetMessagingTimeout(_ element: AXUIElement, _ timeoutInSeconds: Float) -> AXError {
  ask("setTimeout", element, Double(timeoutInSeconds))
}

public func AXUIElementCopyAttributeValue(_ element: AXUIElement, _ attribute: CFString, _ value: UnsafeMutablePointer<CFTypeRef?>) -> AXError {
  ask("read", element, attribute as String) { value.pointee = object($0) }
}

public func AXUIElementCopyMultipleAttributeValues(
  _ element: AXUIElement, _ attributes: CFArray, _ options: AXCopyMultipleAttributeOptions, _ values: UnsafeMutablePointer<CFArray?>
) -> AXError {
  ask("readMany", element, attributes as? [String]) { values.pointee = object($0) as? NSArray }
}

public func AXUIElementGetAttributeValueCount(_ element: AXUIElement, _ attribute: CFString, _ count: UnsafeMutablePointer<CFIndex>) -> AXError {
  ask("count", element, attribute as String) { count.pointee = $0 as? Int ?? 0 }
}

public func AXUIElementIsAttributeSettable(_ element: AXUIElement, _ attribute: CFString, _ settable: UnsafeMutablePointer<DarwinBoolean>) -> AXError {
  ask("isSettable", element, attribute as String) { settable.pointee = DarwinBoolean($0 as? Bool == true) }
}

public func AXUIElementSetAttributeValue(_ element: AXUIElement, _ attribute: CFString, _ value: CFTypeRef) -> AXError {
  ask("write", element, [attribute as String, (value as? AXValue)?.numbers as Any? ?? value])
}

public func AXValueCreate(_ theType: AXValueType, _ valuePtr: UnsafeRawPointer) -> AXValue? {
  AXValue(theType, (0..<2).map { Double(valuePtr.assumingMemoryBound(to: CGFloat.self)[$0]) })
}

public func AXUIElementCopyActionNames(_ element: AXUIElement, _ names: UnsafeMutablePointer<CFArray?>) -> AXError {
  ask("actions", element, nil) { names.pointee = object($0) as? NSArray }
}

public func AXUIElementPerformAction(_ element: AXUIElement, _ action: CFString) -> AXError {
  ask("perform", element, action as String)
}

public func AXUIElementCopyElementAtPosition(_ application: AXUIElement, _ x: Float, _ y: Float, _ element: UnsafeMutablePointer<AXUIElement?>) -> AXError {
  ask("hitTest", application, ["x": Double(x), "y": Double(y)]) { element.pointee = object($0) as? AXUIElement }
}

private func ask(_ operation: String, _ element: AXUIElement, _ argument: Any?, _ take: (Any?) -> Void = { _ in }) -> AXError {
  let answer = Simulator.call("ax", operation, element.identity, argument) as? [String: Any]
  if let code = answer?["error"] as? Int { return AXError(rawValue: Int32(code)) ?? .failure }
  take(answer?["value"])
  return .success
}

/// In a batch, a missing attribute is an AXValue that holds an error.
private func object(_ json: Any?) -> AnyObject {
  if let text = json as? String { return NSString(string: text) }
  if let list = json as? [Any] { return NSArray(array: list.map(object)) }
  if let number = json as? NSNumber { return number }
  let tagged = json as? [String: Any]
  if let identity = tagged?["element"] as? String { return AXUIElement(identity) }
  if let seconds = tagged?["date"] as? Double { return NSDate(timeIntervalSince1970: seconds) }
  if let numbers = tagged?["point"] as? [Any] { return AXValue(.cgPoint, numbers) }
  if let numbers = tagged?["size"] as? [Any] { return AXValue(.cgSize, numbers) }
  return AXValue(.axError, [])
}
