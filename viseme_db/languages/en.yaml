# English. Dictionaries write r for the approximant, and the American flap is a quick d.
letters: {r: ɹ, ɾ: d, ɜ: ɝ}
lax: ɪ ɨ ᵻ ɛ æ ʌ ɐ ə ɚ ʊ
# The vowel of "goose" is less rounded than other languages' u, and diphthongs stop short.
vowel_groups: {u: fronted, glide to ih: glide, glide to uh: rounded glide}

# und.yaml explains the rules. Digits that are left are read by the voice. Origin: model-written.
reading:
  terms:
    start: '(?<![\w.,:])'
    end: '(?![\w%]|[.,:]\d)'
    sign: '(?<![A-Z])(?:US\$|R\$|[$£€¥₹])'
    amount: '\d{1,3}(?:,\d{3})+|\d+'
    number: '\d+(?:[.,]\d+)*'
    cents: '[1-9]\d'
    digit: '[1-9]'
    scale: ' (?:thousand|million|billion|trillion)|[kKmMB]|bn'
    hour: '1\d|2[0-3]|\d'
    minutes: '[1-5]\d'
    half: '[AaPp]\.?[Mm]\b'
    # Four digits are a year after a word such as "in", and elsewhere unless they count something.
    year: >-
      (?<![\w.,:#])(?:(?<=\b[Ii]n\s)|(?<=\b[Ss]ince\s)|(?<=\b[Uu]ntil\s)|(?<=\byear\s)|(?!\d+\s(?!was\b|has\b|as\b|is\b|his\b|its\b|this\b)(?:[a-z]+s|people|men|women|children|feet|yen|reais|[kcm]?[mgl]|ft|lb|mph)\b))
    century: '1[1-9]|20(?!0\d)'
    decade: '[0-9]0'
  words:
    one: {$: dollar, US$: US dollar, R$: real, £: pound, €: euro, ¥: yen, ₹: rupee}
    many: {$: dollars, US$: US dollars, R$: reais, £: pounds, €: euros, ¥: yen, ₹: rupees}
    cent: {$: cent, US$: cent, R$: centavo, £: penny, €: cent, ¥: sen, ₹: paisa}
    cents: {$: cents, US$: cents, R$: centavos, £: pence, €: cents, ¥: sen, ₹: paise}
    scales: {k: " thousand", K: " thousand", m: " million", M: " million", B: " billion", bn: " billion"}
    decades: {"00": hundreds, "10": tens, "20": twenties, "30": thirties, "40": forties,
              "50": fifties, "60": sixties, "70": seventies, "80": eighties, "90": nineties}
  rules:
    # Prices
    '<start><number> ?€(?!\d)': €<number>
    '<sign><number>[-–](?:[$£€¥₹])?(?=\d)': <number> to <sign>
    '<sign><number><scale>\b': <number><scale scales> <sign many>
    '<sign>0?\.01<end>': 1 <sign cent>
    '<sign>0?\.0<digit><end>': <digit> <sign cents>
    '<sign>0?\.<cents><end>': <cents> <sign cents>
    '<sign><amount>\.01<end>': <sign><amount> and 1 <sign cent>
    '<sign><amount>\.0<digit><end>': <sign><amount> and <digit> <sign cents>
    '<sign><amount>\.<cents><end>': <sign><amount> <cents>
    '<sign><amount>\.00<end>': <sign><amount>
    '<sign> ?1<end>': 1 <sign one>
    '(?<=\b[Aa] )<sign><amount>(?= [a-z])': <amount> <sign one>
    '<sign> ?<number><end>': <number> <sign many>
    # Clock times
    '(?<=:\d\d) ?[-–] ?(?=\d\d?:\d\d)': " to "
    '<start>0?<hour>:00 ?<half>': <hour> <half>
    '(?<=:\d\d)<half>': " <half>"
    '<start>0?0:00<end>': midnight
    '<start>(?=1[3-9]|2)<hour>(?<=\d\d):00<end>': <hour> hundred
    "<start>0?<hour>:00<end>(?: o['’]clock)?": <hour> o'clock
    '<start>0?<hour>:0<digit><end>': <hour> oh <digit>
    '<start>0?<hour>:<minutes><end>': <hour> <minutes>
    # Years
    '(?<=\b[12]\d{3})[-–](?=[12]\d{3}\b)': " to "
    "<start><century><decade>['’]?s\\b": <century> <decade decades>
    '<year><century>00<end>': <century> hundred
    '<year><century>0<digit><end>': <century> oh <digit>
    '<year><century><cents><end>': <century> <cents>
