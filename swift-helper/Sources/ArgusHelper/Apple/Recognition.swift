import Foundation
import Vision

func recognizeText(_ given: Params.Recognize, _ request: Request) throws -> [TextLine] {
  let (png, frame) = try Capture.shot(Params.Capture(app: given.app, region: nil, others: given.others), request)
  let found: [VNRecognizedTextObservation]
  do {
    // Some systems cannot load the accurate model.
    found = try (try? observations(in: png, level: .accurate)) ?? observations(in: png, level: .fast)
  } catch {
    throw HelperError(
      .unsupported, "Text recognition failed: \(error.localizedDescription)", "Use the screenshot and coordinates.")
  }
  return found.compactMap { observation -> TextLine? in
    guard let best = observation.topCandidates(1).first,
      let place = frame.part(fromBottomLeft: Rect(observation.boundingBox)).ifReal
    else { return nil }
    return TextLine(
      text: best.string, frame: place, confidence: Double(best.confidence), words: words(of: best, in: frame))
  }
}

private func observations(in png: Png, level: VNRequestTextRecognitionLevel) throws -> [VNRecognizedTextObservation] {
  let recognition = VNRecognizeTextRequest()
  recognition.recognitionLevel = level
  // Without this it reads English only.
  recognition.automaticallyDetectsLanguage = level == .accurate
  // Correction would turn labels into dictionary words.
  recognition.usesLanguageCorrection = false
  try VNImageRequestHandler(data: png.data, options: [:]).perform([recognition])
  return recognition.results ?? []
}

/// Adjacent buttons are read as one line, so its words are returned too. Nil unless every word has a frame.
private func words(of line: VNRecognizedText, in frame: Rect) -> [TextLine.Word]? {
  let text = line.string
  var words: [TextLine.Word] = []
  for word in text.split(separator: " ") {
    guard let box = try? line.boundingBox(for: word.startIndex..<word.endIndex),
      let place = frame.part(fromBottomLeft: Rect(box.boundingBox)).ifReal
    else { return nil }
    words.append(TextLine.Word(text: String(word), frame: place))
  }
  return words
}
