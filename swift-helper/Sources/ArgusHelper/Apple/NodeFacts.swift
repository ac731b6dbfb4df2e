import Foundation

extension Node {
  static let attributes = [
    "AXRole", "AXSubrole", "AXTitle", "AXDescription", "AXHelp", "AXPlaceholderValue", "AXValue", "AXTitleUIElement",
    "AXEnabled", "AXSelected", "AXExpanded", "AXDisclosing", "AXInvalid", "AXMenuItemMarkChar", "AXModal",
    "AXMinimized", "AXElementBusy", "AXIdentifier", "AXDOMIdentifier", "AXValueDescription", "AXNumberOfCharacters",
    "AXPosition", "AXSize",
  ]
  private static let maxValueLength = 100_000
  private static let checkable: Set<String> = ["AXCheckBox", "AXRadioButton", "AXDisclosureTriangle"]
  /// Listing actions would double the round trips, so that is left to the press itself.
  private static let pressable = checkable.union([
    "AXButton", "AXPopUpButton", "AXMenuButton", "AXMenuItem", "AXMenuBarItem", "AXLink",
  ])
  private static let fields: Set<String> = [
    "AXTextField", "AXComboBox", "AXSearchField", "AXSecureTextField", "AXTextArea", "AXIncrementor",
  ]
  /// These take keys part by part, whether or not their value can be set.
  private static let dateFields: Set<String> = ["AXDateField", "AXTimeField", "AXDateTimeArea"]
  private static let ranged: Set<String> = ["AXSlider", "AXIncrementor"]
  private static let mixedMarks: Set<String> = ["-", "–", "−"]

  init(_ element: Element, role: String, _ facts: Attributes, isFocused: Bool, isInRow: Bool) {
    self.init(handle: Handles.issue(element), role: role)
    subrole = facts.label("AXSubrole")
    name = facts.label("AXTitle")
    description = facts.label("AXDescription")
    help = facts.label("AXHelp")
    placeholder = facts.label("AXPlaceholderValue")
    // AppKit numbers the views of a nib anew with each build.
    identifier = ["AXIdentifier", "AXDOMIdentifier"].compactMap(facts.label).first { !$0.hasPrefix("_NS:") }
    frame = facts.frame

    let isSecure = [role, subrole].contains("AXSecureTextField")
    let isCheckable = Self.checkable.contains(role)
    let number = facts.number("AXValue")
    if isSecure {
      length = facts.text("AXValue")?.count
    } else {
      setValue(from: facts, isCheckable: isCheckable)
    }
    if Self.ranged.contains(role), let range = try? element.read(["AXMinValue", "AXMaxValue"]) {
      let finite = { (name: String) -> Double? in range.number(name).flatMap { $0.isFinite ? $0 : nil } }
      (minimum, maximum) = (finite("AXMinValue"), finite("AXMaxValue"))
    }
    // A list shows its labels in bare fields that take text only once they have the focus.
    let isLabelled = (name ?? description ?? placeholder) != nil || facts.element("AXTitleUIElement") != nil
    let isListLabel = isInRow && role == "AXTextField" && !isLabelled && value?.isEmpty == false
    let isEditable =
      Self.fields.contains(role) && (isFocused || isSecure || (!isListLabel && element.isSettable("AXValue") != false))
    let mark = facts.label("AXMenuItemMarkChar")
    let isMarkMixed = Self.mixedMarks.contains(mark ?? "")
    // One statement each, because a literal would be a single expression for the compiler to solve.
    add("busy", if: facts.flag("AXElementBusy") == true)
    add("checked", if: (isCheckable && number == 1) || (mark != nil && !isMarkMixed))
    add("mixed", if: (isCheckable && number == 2) || isMarkMixed)
    // Many enabled elements lack the attribute.
    add("disabled", if: facts.flag("AXEnabled") == false)
    add("editable", if: isEditable || Self.dateFields.contains(role))
    add("expanded", if: facts.flag("AXExpanded") == true || facts.flag("AXDisclosing") == true)
    add("focused", if: isFocused)
    add("invalid", if: (facts.label("AXInvalid") ?? "false") != "false")
    add("modal", if: role == "AXSheet" || facts.flag("AXModal") == true)
    add("multiline", if: role == "AXTextArea")
    add("pressable", if: Self.pressable.contains(role))
    add("secure", if: isSecure)
    add("selected", if: facts.flag("AXSelected") == true)
  }

  private mutating func add(_ state: String, if holds: Bool) {
    if holds { states.append(state) }
  }

  private mutating func setValue(from facts: Attributes, isCheckable: Bool) {
    valueText = facts.label("AXValueDescription")
    let count = facts.number("AXNumberOfCharacters")
    if let text = facts.label("AXValue") {
      value = String(text.prefix(Self.maxValueLength))
      valueCut = text.dropFirst(Self.maxValueLength).isEmpty ? nil : true
    } else if let date = facts.date("AXValue") {
      let formatter = DateFormatter()
      formatter.locale = Locale(identifier: "en_US_POSIX")
      formatter.dateFormat = "yyyy-MM-dd HH:mm"
      value = formatter.string(from: date)
    } else if let number = facts.number("AXValue") {
      if number.isFinite, !isCheckable { value = String(format: "%.12g", number) }
    } else if role == "AXTextArea", let count {
      // It may hold characters that it does not give.
      value = count == 0 ? "" : nil
    } else {
      value = facts.text("AXValue")
    }
  }
}
