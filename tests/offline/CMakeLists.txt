lookback_add_test(examples SOURCES examples.c program.c
                  DEPENDS lookback_cli lookback_minimal LABELS gpu slow TIMEOUT 240)
lookback_add_test(encode SOURCES encode.c program.c DEPENDS lookback_cli LABELS gpu)
lookback_add_test(encode-errors SOURCES encode_errors.c program.c DEPENDS lookback_cli LABELS gpu)
