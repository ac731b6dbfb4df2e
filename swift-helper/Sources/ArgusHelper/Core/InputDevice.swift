/// One way of sending input. It is chosen before anything is sent, and never changed after.
protocol InputDevice {
  var name: String { get }
  func move(to point: Point) throws
  /// `count` clicks in quick succession.
  func click(_ button: Button, at point: Point, count: Int, holding modifiers: [Modifier]) throws
  func press(_ button: Button, at point: Point) throws
  func drag(to point: Point) throws
  /// Works after the request was stopped too.
  func release(_ button: Button, at point: Point)
  func scroll(_ direction: Direction, at point: Point) throws
  func type(_ character: String) throws
  func hit(_ chord: Chord) throws
}
