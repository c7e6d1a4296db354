# Where voices and aligners keep timed labels in JSON.
#
# An entry is an object, or a list whose items count as the fields 0, 1 and 2. The entries under
# one path of keys make a series, and the first layout that fits a series describes it. The first
# series of phones is read, with the first of words. Without phones, words or letters are read.
#
# Keys are compared in lower case, without blanks or underscores. A field is given as patterns for
# its key, in the order of preference, and a/b is the field b of a, or of a's first item. Where the
# label's field holds a list, so do the others, and each index is one row.
#
#   role        phones, words or letters. Without one, the labels decide
#   at          a pattern for the end of the path, whose keys are joined by /
#   label, start, end, duration   the fields. With no start, the rows follow one another
#   tier, owner the keys that name a row's tier and its speaker, if it has them
#   open        whether end and duration may both be missing, so that a row lasts until the next
#   lists       whether the fields must be lists
#   split       whether the fields are texts, with blanks between the rows
#   extra       what a duration leaves out
#   joined      gaps and overlaps up to this long are closed
#   kinds       the values that the field `type` may have. Only entries of the first are read
#   repeats     whether a list that begins with the very first row again replaces those before it
#   doubtful    whether other series of phones, named so or not, are preferred
#   format, units, alphabets   as for the options of those names
#
# These give keys of the entry, or of an object around it:
#   needs       one that must be there
#   from        the start of the first row, where rows follow one another
#   level       the name of the tier. 0key stands for the key that holds the object
#   rate        the sample rate, which is the unit

# Of a recogniser's guesses under these keys, only the first is read.
guesses: alternatives nbest
# The keys that name the language, and the tag for each name that is not one.
language: language languagecode
languages: >-
  eng en  english en  por pt  portuguese pt  spa es  spanish es  fra fr  french fr  deu de
  german de  ita it  italian it  nld nl  dutch nl  pol pl  polish pl  rus ru  russian ru  jpn ja
  japanese ja  zho zh  cmn zh  chinese zh  kor ko  korean ko

usual_times: &times
  start: >-
    (start|begin|beg|onset|tmin|xmin|from)(time|offset)?(s|ms|secs?|seconds|frame|sample)?
    offsets/from timestamp/0 (audio)?offset(ms)? time(stamp)?(ms)?
  end: >-
    (end|stop|tmax|xmax|to)(time|offset)?(s|ms|secs?|seconds|frame|sample)?
    offsets/to timestamp/1 offset(time)?(s|ms)?
  duration: &duration (duration|dur|length)(s|ms|secs?|seconds)?
usual_table: &table
  {<<: *times, format: table, tier: tier type, owner: speaker file utterance}
usual_phone: &phone ipalabel phone(me)? phonemelabel ipa
usual_cues: &cues azure oculus polly rhubarb preston-blair fleming-dobbs arpabet

layouts:
  Polly's visemes: &polly
    {role: phones, label: value, start: time, open: true, needs: type, format: polly, units: ms,
     kinds: viseme word sentence ssml, alphabets: polly}
  Polly's words:
    {<<: *polly, role: words, kinds: word viseme sentence ssml, alphabets: ""}
  Polly's words, grouped:
    {role: words, at: words, label: value, start: time, open: true, units: ms}
  Rhubarb, and others that copy it:
    {role: phones, at: mouthcues, label: value, start: start, end: end, open: true,
     format: rhubarb, units: s, alphabets: rhubarb azure oculus preston-blair polly}
  Gentle's phones:
    {role: phones, at: phones, label: phone, duration: duration, from: start,
     needs: case alignedword word, format: gentle, units: s}
  Gentle's words:
    {role: words, label: word alignedword, start: start, end: end, open: true, needs: case}
  Montreal Forced Aligner, and praatio:
    {at: "tiers/[^/]*/entries", start: "0", end: "1", label: "2", level: 0key, format: mfa,
     units: s}
  EMU, and WebMAUS:
    {at: levels/items, label: labels/value, start: samplestart, duration: sampledur, extra: 1,
     level: name, rate: samplerate, kinds: segment item event}
  HeadTTS's phones, which overlap by 20 ms:
    {role: phones, label: phonemes visemes, start: vtimes, duration: vdurations, joined: 50,
     units: ms}
  HeadTTS's words:
    {role: words, label: words, start: wtimes, duration: wdurations, units: ms}
  Bournemouth Forced Aligner, which times only the core of each phone:
    {role: phones, at: phonemets, label: *phone, start: startms, end: endms, joined: 250, units: ms}
  PocketSphinx's phones:
    {role: phones, at: w/w, label: t, start: b, duration: d, units: s}
  PocketSphinx's words:
    {role: words, at: w, label: t, start: b, duration: d, units: s}
  Piper:
    {role: phones, label: phoneme, duration: numsamples, units: 22050Hz samples}
  Piper's HTTP server:
    {role: phones, label: phoneme, duration: seconds, units: s}
  DiffSinger:
    {role: phones, label: phseq, duration: phdur, from: offset, split: true, units: s}
  Kokoro's tokens:
    {role: words, label: text, start: startts, end: endts, units: s}
  ElevenLabs:
    {role: letters, label: characters, start: characterstarttimesseconds,
     end: characterendtimesseconds, units: s}
  ElevenLabs's WebSocket:
    {role: letters, label: chars, start: charstarttimesms, duration: chars?durationsms, units: ms}
  Cartesia:
    {<<: *times, role: phones, label: phone(me)?s, lists: true, format: table}

  Any phones, Azure's among them:
    {<<: *table, role: phones, label: *phone}
  Any cues:
    {<<: *times, role: phones, label: viseme(s|id)? shape, format: table, alphabets: *cues}
  Any letters:
    {<<: *times, role: letters, at: characters|chars|letters, label: char(acter)? text value label}
  Any letters, by their field:
    {<<: *times, role: letters, label: char(acter)?s? letters?}
  Google's words:
    {<<: *times, role: words, at: alternatives/words, label: punctuatedword word, repeats: true}
  Any words, WhisperX's among them:
    {<<: *times, role: words, at: words|wordsegments|wordsts|wordtimestamps,
     label: punctuatedword word text value label token}
  Any words, by their field:
    {<<: *times, role: words, label: punctuatedword words?}
  Any labels:
    {<<: *table, label: label text symbol value annotation token alternatives/content phone(me)?s}
  Triples:
    {start: "0", end: "1", label: "2", format: table}
  Triples that begin with the label:
    {label: "0", start: "1", end: "2", format: table}
  Azure's visemes, and other cues that have only a start: &azure
    {role: phones, label: visemeid viseme, open: true, format: azure, units: 100ns ms s,
     start: audiooffset offset (audio)?offsetms time(stamp)?(ms)? start, alphabets: *cues}
  Azure's visemes under a vague name:
    {<<: *azure, label: id value, doubtful: true}
  Azure's visemes as pairs:
    {<<: *azure, start: "0", label: "1", doubtful: true}
  Mimic's pairs of a phone and its end:
    {role: phones, label: "0", end: "1", units: s}
  Phones that have only a start:
    {<<: *table, role: phones, label: *phone, open: true}
  Phones that have only a duration:
    {role: phones, label: *phone, duration: *duration, format: table, units: s ms}
