# Mandarin.
lax: ɪ ʏ ʊ ʌ ə
reading:
  terms: {a: '[12]', b: '\d', c: '\d', d: '\d'}
  rules:
    # A year is read digit by digit.
    '(?<![\d.,])<a><b><c><d>(?= ?年)': <a> <b> <c> <d>
