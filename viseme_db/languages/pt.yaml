# Portuguese. h is one way to say the strong r.
letters: {h: x, ɦ: ɣ}
# ɪ, ɐ and ʊ are i, a and u reduced. Clear speech restores them, as it does tense vowels.
lax: ""

# und.yaml explains the rules. A year is read as any other number. Origin: model-written.
reading:
  terms:
    start: '(?<![\w.,:])'
    end: '(?![\w%]|[.,:]\d)'
    sign: '(?<![A-Z])(?:US\$|R\$|[$£€])'
    amount: '\d{1,3}(?:\.\d{3})+|\d+'
    number: '\d+(?:[.,]\d+)*'
    cents: '[1-9]\d|[2-9]'
    scale: '[mb]ilh(?:ão|ões)|trilh(?:ão|ões)'
    hour: '1\d|2[0-4]|\d'
    minutes: '[1-5]\d|(?<=0)[1-9]'
    unit: '(?:min| ?h| horas?)?'
  words:
    one: {R$: real, $: dólar, US$: dólar, £: libra, €: euro}
    many: {R$: reais, $: dólares, US$: dólares, £: libras, €: euros}
    cent: {R$: centavo, $: centavo, US$: centavo, £: pêni, €: cêntimo}
    cents: {R$: centavos, $: centavos, US$: centavos, £: pence, €: cêntimos}
    # Hours are feminine.
    hours: {"1": uma, "2": duas, "21": vinte e uma, "22": vinte e duas}
  rules:
    # Prices
    '<start><number> ?€(?! ?\d)': €<number>
    '<sign> ?<number> <scale>\b': <number> <scale> de <sign many>
    '<sign> ?<number> mil\b': <number> mil <sign many>
    '<sign> ?<amount>[,.]00<end>': <sign><amount>
    '<sign> ?<amount>[,.]01<end>': <sign><amount> e 1 <sign cent>
    '<sign> ?<amount>[,.](?=\d\d)0?<cents><end>': <sign><amount> e <cents> <sign cents>
    '<sign>0 e (?=\d+ (?:c[eê]nt|p[eê]n))': ""
    '<sign> ?1<end>': 1 <sign one>
    '<sign> ?<amount>(?<=\.000\.000)<end>': <amount> de <sign many>
    '<sign> ?<number><end>': <number> <sign many>
    # Clock times
    '(?:(?<=[:h]\d\d)|(?<=\dh)) ?[-–] ?(?=\d\d?[:h])': " às "
    '<start>0?(?=[01][:h])<hour>(?::00|h00|h)<unit><end>': <hour hours> hora
    '<start>0?<hour>(?::00|h00|h)<unit><end>': <hour hours> horas
    '<start>0?<hour>[:h]0?<minutes><unit><end>': <hour hours> e <minutes>
    '<start><hour>(?= horas?\b)': <hour hours>
    # Years
    '(?<=\b[12]\d{3})[-–](?=[12]\d{3}\b)': " a "
