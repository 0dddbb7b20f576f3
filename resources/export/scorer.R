# A model released with Graphveil. Needs only base R.
#
#     Rscript THIS_FILE patients.csv [--allow-mismatch]
#
# prints each row's risk on a line: that of the model's positive class, or else of its last. If the
# model's "calibration" is NULL, they are scores that rank patients, and not risks.
#
# Sourced, it offers risks() and probabilities(). Both take a CSV's path, or a data frame. Cells are
# read as "graphveil-cli predict" reads them. The model and its privacy card are in MODEL, at the end.

# Rscript would parse the model anew at each of its lines, which takes minutes. source() does it once.
if (sys.nframe() == 0 && any(startsWith(commandArgs(), "--file="))) {
  compiler::enableJIT(0)
  script <- substring(commandArgs()[startsWith(commandArgs(), "--file=")][1], 8)
  source(gsub("~+~", " ", script, fixed = TRUE))
  main(commandArgs(trailingOnly = TRUE))
  quit()
}

PADDING <- "[\\x01\t\n\f\r \u00a0\u1680\u2000-\u200b\u2028\u2029\u202f\u205f\u3000\ufeff]"
SPACE <- "[ \u00a0\u202f\u2009]"
MISSING <- paste0("(?!Na\\z)(?i:|na|n/a|n\\.a\\.|\\?|nan|\\.|null|\\\\n|<na>",
                  "|#(n/a|name\\?|(null|div/0|value|num|ref)!))")
DASH <- "-{1,3}|[\u2013\u2014]|(?i:-?inf(inity)?)|\\.[a-z]"
SUMMARY <- paste0("((grand |sub)?total[se]?|totaal|sum(me)?|mean|average|median|std(ev)?|gesamt",
                  "|mittelwert|moyenne|(min|max)(imum)?)[: ]*")

# ---- Text, the same in every locale ----

refuse <- function(...) stop(simpleError(paste0(...)))
holds <- function(x) !is.na(x) & x
is_all <- function(pattern, text) grepl(paste0("^(?:", pattern, ")\\z"), text, perl = TRUE)
swap <- function(pattern, by, text) gsub(pattern, by, text, perl = TRUE)
trim <- function(text) swap(paste0("^", PADDING, "+|", PADDING, "+\\z"), "", text)
lower <- function(text) chartr("ABCDEFGHIJKLMNOPQRSTUVWXYZ", "abcdefghijklmnopqrstuvwxyz", text)

# Base R can neither decompose accents nor fold case, so MODEL$folding lists both.
fold_codes <- function(codes) {
  table <- MODEL$folding
  codes <- unlist(lapply(codes, function(code) {
    syllable <- code - 0xAC00
    if (syllable >= 0 && syllable < 11172) { # Hangul
      c(0x1100 + syllable %/% 588, 0x1161 + syllable %% 588 %/% 28,
        if (syllable %% 28 > 0) 0x11A7 + syllable %% 28)
    } else if (code %in% table$from) {
      table$to[table$from == code]
    } else {
      code
    }
  }))
  rank <- c(0, table$ranks)[match(codes, table$marks, 0) + 1]
  codes[codes == 0x345] <- 0x3B9 # the one accent that folds to a letter
  intToUtf8(codes[order(cumsum(rank == 0), rank)])
}

fold <- function(text) {
  text <- lower(text)
  wide <- !is_all("[\\x01-\\x7f]*", text)
  text[wide] <- vapply(text[wide], function(one) fold_codes(utf8ToInt(one)), "")
  swap("^ ", "", swap("[\t\n\f\r ]+", " ", text))
}

name_key <- function(text) swap("[ _]", "", fold(text))

shorten <- function(key) {
  swap("^([^.,]+)[.,]0*\\z", "\\1", swap("^true\\z", "1", swap("^false\\z", "0", key)))
}

# ---- Cells ----

to_number <- function(text) {
  text[!is_all("[+-]?([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][+-]?[0-9]+)?", text)] <- NA
  ifelse(is.finite(as.numeric(text)), as.numeric(text), NA_real_)
}

# Each text's value with a decimal point and with a decimal comma, its unit, and whether it is a
# bound such as <0.5.
read_numbers <- function(text) {
  wide <- grepl("^[\uff0b-\uff19]", text, perl = TRUE)
  text[wide] <- fold(text[wide])
  number <- data.frame(point = rep(NA_real_, length(text)), comma = NA_real_, unit = "",
                       is_bound = FALSE, stringsAsFactors = FALSE)
  for (mark in c(".", ",")) {
    pattern <- paste0(
      "(?s)^([<>]=?|[\u2264\u2265])?", SPACE, "?(?:([-\u2212\u2013])|\\+)?(?:[$\u20ac\u00a3]", SPACE,
      "?)?([1-9][0-9]{0,2}(?:(?:['\u2019", chartr(".,", ",.", mark), "]|", SPACE,
      ")[0-9]{3}(?![0-9]))+|[0-9]*)(?:\\", mark, "([0-9]*))?([eE][+-]?[0-9]+)?(.*)")
    part <- function(i) sub(pattern, paste0("\\", i), text, perl = TRUE)
    value <- to_number(paste0(ifelse(part(2) == "", "", "-"), swap("[^0-9]", "", part(3)), ".",
                              part(4), part(5)))
    unit <- part(6)
    word <- swap(paste0("^", SPACE), "", unit)
    is_unit <- is_all("[\\p{L}%\u00b0\u20ac][^013-9 ,;]*", word) & nchar(word, "bytes") <= 12
    read <- !is.na(value) & (unit == "" | is_unit & !wide) & nchar(text, "bytes") <= 80
    number[[if (mark == ".") "point" else "comma"]][read] <- value[read]
    number$unit[read] <- unit[read]
    number$is_bound[read] <- part(1)[read] != ""
  }
  number$either <- ifelse(is.na(number$point), number$comma, number$point)
  number
}

matches_code <- function(code, text, number) {
  own <- read_numbers(code)
  ends <- c(swap("(?s)\\.\\..*", "", code), swap("(?s)^.*?\\.\\.(.*)", "\\1", code))
  span <- ifelse(ends == "", c(-Inf, Inf), to_number(ends)) # such as 97..99
  is_span <- grepl("..", code, fixed = TRUE) && code != ".."
  lower(text) == lower(code) | holds(is_span & number$either >= span[1] & number$either <= span[2]) |
    holds(number$either == own$point & number$unit == own$unit & number$is_bound == own$is_bound)
}

judge_numbers <- function(column, cells, number, separator) {
  text <- cells$text
  unit <- if (is.null(column$unit)) "" else column$unit
  ends <- is.na(number$either) & unit != "" & endsWith(lower(text), lower(unit))
  if (any(ends)) {
    start <- substr(text[ends], 1, nchar(text[ends]) - nchar(unit))
    before <- read_numbers(swap("[\t\n\f\r ]+\\z", "", start))
    before$either[before$unit != ""] <- NA
    before$unit <- unit
    number[ends, ] <- before
  }
  fits <- function(x) if (is.null(column$min)) FALSE else x >= column$min & x <= column$max
  has_comma <- grepl(",", text, fixed = TRUE)
  is_proof <- is.na(number$point + number$comma)
  by_range <- holds(fits(number$point) != fits(number$comma))
  is_comma <- is.na(number$point) | !is_proof & (
    by_range & fits(number$comma) & (has_comma | separator == ";") |
      !by_range & has_comma & separator != ",")
  read <- !is.na(number$either) & !cells$is_missing
  cells$unit[read] <- number$unit[read]
  read <- read & (cells$unit == "" | unit == "*" | name_key(cells$unit) == name_key(unit))
  cells$value <- ifelse(read, ifelse(is_comma, number$comma, number$point),
                        match(lower(text), c("false", "true")) - 1)
  marked <- read & !holds(number$point == number$comma)
  cells$mark[marked] <- ifelse(is_comma, ",", ".")[marked]
  cells$grounds[marked] <- ifelse(is_proof, "proof", ifelse(by_range, "range", "guess"))[marked]
  cells
}

hash <- function(key) {
  step <- function(code, byte) ((code + byte) * 48271) %% 2147483647
  Reduce(step, c(as.integer(charToRaw(key)), 0, 0), 0) %% 1024
}

# A row for each text: its value (a number, or a category's place from 0), and any decimal mark
# that matters, with the grounds for it.
judge_column <- function(column, texts, separator) {
  text <- unique(texts)
  is_hashed <- column$type == "category" && is.null(column$categories)
  cells <- data.frame(text, value = NA_real_, unit = "", mark = "", grounds = "",
                      is_missing = is_all(MISSING, text) | !is_hashed & is_all(DASH, text),
                      stringsAsFactors = FALSE)
  number <- read_numbers(text)
  for (code in column$missing) {
    bare <- swap("(?s)^!(.)", "\\1", code)
    cells$is_missing[matches_code(bare, text, number)] <- bare == code
  }
  if (column$type == "number") {
    cells <- judge_numbers(column, cells, number, separator)
  } else if (is_hashed) {
    cells$value <- vapply(shorten(fold(text)), hash, 0, USE.NAMES = FALSE)
  } else {
    keys <- fold(column$categories)
    find <- function(key) (match(key, c(keys, shorten(keys))) - 1) %% length(keys)
    key <- fold(text)
    cells$value <- ifelse(is.na(find(key)), find(shorten(key)), find(key))
    cells$is_missing <- cells$is_missing & is.na(cells$value)
  }
  cells$value[cells$is_missing] <- NA
  cells$is_misfit <- is.na(cells$value) & !cells$is_missing
  lapply(cells, `[`, match(texts, text))
}

# ---- The table ----

# NA stands for a cell whose quotation marks do not pair up.
split_rows <- function(text, separator) {
  pad <- if (separator == "\t") " *+" else "[ \t]*+"
  pattern <- paste0(pad, "(?:\"((?:[^\"]++|\"\")*+)\"", pad, "|([^", separator, "\r\n]*+))([",
                    separator, "]|\r\n?|\n)")
  Encoding(text) <- "bytes" # or else each cell is sought from the start of the file
  found <- gregexpr(pattern, text, perl = TRUE, useBytes = TRUE)[[1]]
  part <- function(i) {
    start <- attr(found, "capture.start")[, i]
    pieces <- substring(text, start, start + attr(found, "capture.length")[, i] - 1)
    `Encoding<-`(pieces, "UTF-8")
  }
  bare <- part(2)
  cells <- trim(paste0(swap("\"\"", "\"", part(1)), bare))
  cells[startsWith(bare, "\"")] <- NA
  ends_row <- part(3) != separator
  split(cells, cumsum(ends_row) - ends_row + 1L)
}

read_text <- function(path) {
  if (!file.exists(path) || dir.exists(path)) refuse("There is no file \"", path, "\".")
  bytes <- readBin(path, "raw", file.size(path))
  if (paste(bytes[1:2], collapse = "") %in% c("fffe", "feff")) {
    bytes <- iconv(list(bytes), "UTF-16", "UTF-8", toRaw = TRUE)[[1]]
  }
  if (paste(bytes[1:3], collapse = "") == "efbbbf") bytes <- bytes[-(1:3)]
  if (is.null(bytes) || any(bytes == 0) || !validUTF8(rawToChar(bytes))) {
    refuse("The file is not UTF-8 text. Save it as CSV in UTF-8.")
  }
  c(bytes, as.raw(10))
}

# The header and the rows below it, named by row number, and the separator.
read_csv <- function(path) {
  bytes <- read_text(path)
  top <- rawToChar(bytes[seq_len(min(which(bytes == 10)[300], length(bytes), na.rm = TRUE))])
  wanted <- vapply(MODEL$columns, `[[`, "", "name")
  keys <- unique(name_key(wanted[!is_all("[0-9]+", wanted)]))
  separators <- c(",", ";", "\t", "|")
  headings <- vapply(separators, function(separator) {
    best <- c(Inf, 0, 0, 0)
    rows <- split_rows(top, separator)
    for (at in seq_along(rows)) {
      row <- rows[[at]][holds(rows[[at]] != "")]
      shown <- sum(keys %in% name_key(row))
      if (2 * shown > length(keys)) return(c(at, -shown, -length(row), at))
      if (shown > -best[2]) best <- c(Inf, -shown, -length(row), at)
    }
    best
  }, numeric(4))
  best <- order(headings[1, ], headings[2, ], headings[3, ])[1]
  if (headings[4, best] == 0) find_columns(character())
  rows <- split_rows(rawToChar(bytes), separators[best])
  rows <- rows[headings[4, best]:length(rows)]
  for (at in names(Filter(anyNA, rows))) {
    refuse("A quotation mark in row ", at, " is not closed at the end of its cell.")
  }
  list(rows = Filter(function(row) any(row != ""), rows), separator = separators[best])
}

find_columns <- function(header) {
  header <- swap("\r\n|[\t\r\n]", " ", header)
  keys <- name_key(header)
  wanted <- vapply(MODEL$columns, `[[`, "", "name")
  places <- match(wanted, header)
  for (i in which(is.na(places))) {
    found <- which(keys == name_key(wanted[i]) & !duplicated(header))
    if (length(found) == 1) places[i] <- found
  }
  if (anyNA(places)) {
    refuse("The table lacks columns that the model needs: ",
           paste0("\"", wanted[is.na(places)], "\"", collapse = ", "), ".")
  }
  places
}

# Graphveil skips units, comments and totals, which must not pass for patients here.
check_patients <- function(header, rows, judged) {
  count <- function(test) Reduce(`+`, Map(test, MODEL$columns, judged))
  known <- count(function(column, cells) {
    !is.na(cells$value) & (column$type == "number" || !is.null(column$categories))
  })
  words <- count(function(column, cells) {
    cells$is_misfit & cells$unit == "" & (column$type == "number" && !all(is.na(cells$value)))
  })
  at <- as.integer(names(rows))
  is_last <- at == max(at)
  start <- vapply(rows, function(row) row[row != ""][1], "")
  is_sparse <- 2 * vapply(rows, function(row) sum(row != ""), 0) <= length(header)
  is_prose <- !is_all(MISSING, start) & !is_all("[^# ]*[0-9][^ ]*", start)
  last <- length(rows)
  is_total <- is_sparse[last] && rows[[last]][1] == "" && at[last] - at[1] >= last ||
    is_all(SUMMARY, fold(start[last])) && sum(vapply(rows, `%in%`, NA, x = start[last])) == 1
  is_other <- vapply(rows, identical, NA, header) |
    is_all("[-=_]*", vapply(rows, paste, "", collapse = "")) |
    is_sparse & is_prose & known == 0 & (is_last | words > 0 | startsWith(start, "#")) |
    (is_last | at == at[1]) & words > known | is_last & is_total
  for (i in which(is_other)) {
    refuse("Row ", at[i], " (\"", substr(start[i], 1, 40), "\") does not look like a patient. ",
           "Remove it.")
  }
}

check_match <- function(judged, separator) {
  proved <- unique(unlist(lapply(judged, function(cells) cells$mark[cells$grounds == "proof"])))
  number <- 0
  for (i in seq_along(judged)) {
    column <- MODEL$columns[[i]]
    cells <- judged[[i]]
    mismatch <- function(...) {
      refuse("\"", column$name, "\" ", ...,
             ". Correct the table, or go on all the same (--allow-mismatch).")
    }
    for (text in cells$text[cells$is_misfit & cells$unit != "" & !column$inferred]) {
      mismatch("has \"", text, "\", but its unit is ", c(column$unit, "not declared")[1])
    }
    is_proved <- cells$mark %in% proved
    is_usual <- length(proved) == 0 & separator != ";" & !grepl(",", cells$text, fixed = TRUE)
    is_open <- cells$grounds == "range" & length(proved) > 0 & !is_proved |
      cells$grounds == "guess" & !(is_proved & length(proved) == 1) & !is_usual
    for (text in cells$text[is_open]) {
      mismatch("has \"", text, "\", whose mark may be decimal or may separate thousands")
    }
    units <- setdiff(name_key(unique(cells$unit)), "")
    if (length(units) > 1 && !column$inferred) mismatch("has numbers in two units")
    values <- cells$value[!is.na(cells$value)]
    is_mistyped <- column$inferred && any(cells$is_misfit)
    if (length(cells$value) >= 20 && length(values) == 0 && !is_mistyped) {
      mismatch("is empty, or holds nothing that the model can read")
    }
    if (column$type != "number") next
    number <- number + 1
    scale <- vapply(MODEL$scaler, `[`, 0, number)
    reach <- 1.5 * scale[2] + 3 * if (is.na(scale[3])) Inf else scale[3]
    far <- max(sum(values < scale[1] - reach), sum(values > scale[1] + reach))
    ends <- c(column$min, column$max)
    is_flag <- all(values %in% 0:1) && if (is.null(ends)) abs(scale[1] - 0.5) < 1 else all(ends == 0:1)
    if (length(values) >= 20 && far >= 0.9 * length(values) && !is_flag) {
      mismatch("lies far from the model's patients, who centre on ", signif(scale[1], 3))
    }
  }
}

# For each of the model's columns, the patients' values.
read_patients <- function(source, allow_mismatch) {
  if (is.data.frame(source)) {
    as_text <- function(x) trim(enc2utf8(ifelse(is.na(x), "", as.character(x))))
    texts <- lapply(source[find_columns(as_text(names(source)))], as_text)
    separator <- ","
  } else {
    table <- read_csv(source)
    header <- table$rows[[1]]
    rows <- table$rows[-1]
    separator <- table$separator
    places <- find_columns(header)
    widths <- vapply(table$rows, function(row) max(which(row != "")), 0)
    is_ragged <- widths[-1] > length(header) | lengths(rows) < min(max(widths), length(header))
    for (at in names(rows)[is_ragged]) {
      refuse("Row ", at, " has ", length(rows[[at]]), " cells, where ", length(header),
             " are expected.")
    }
    texts <- lapply(places, function(place) vapply(rows, `[`, "", place, USE.NAMES = FALSE))
  }
  if (length(texts[[1]]) == 0) refuse("The table has only a header and no rows of patients.")
  judged <- Map(judge_column, MODEL$columns, texts, separator)
  if (!is.data.frame(source)) check_patients(header, rows, judged)
  if (!allow_mismatch) check_match(judged, separator)
  Map(function(column, cells) {
    value <- cells$value
    if (!is.null(column$min)) value <- pmin(pmax(value, column$min), column$max)
    first <- which(cells$is_misfit | holds(value != cells$value))[1]
    if (!is.na(first)) {
      fate <- if (cells$is_misfit[first]) "counts as missing." else "is clamped to its range."
      warning(simpleWarning(paste0("In \"", column$name, "\", a cell such as \"",
                                   cells$text[first], "\" ", fate)))
    }
    value
  }, MODEL$columns, judged)
}

# ---- The model ----

softmax <- function(logits) {
  powers <- exp(logits - apply(logits, 1, max))
  powers / rowSums(powers)
}

or_zero <- function(x) replace(x, is.na(x), 0)

run_additive <- function(scaled, places, counts) {
  cbind(0, do.call(cbind, lapply(MODEL$weights, function(weights) {
    total <- weights[length(weights)]
    at <- 1
    for (u in scaled) {
      total <- total + or_zero(weights[at] * atan(u / 2.44) +
                                 weights[at + 1] * (10 / 7 - 2 / (1 + (u / 1.525)^2)))
      at <- at + 2
    }
    for (i in seq_along(places)) {
      total <- total + or_zero(weights[at + places[[i]]])
      at <- at + if (counts[i] > 0) counts[i] else 1024
    }
    total
  })))
}

run_network <- function(scaled, places, counts) {
  encode <- function(place, count) {
    if (count > 0) return(outer(place, seq_len(count) - 1, `==`))
    0.64 * (outer(place, 2^(0:9), `%/%`) %% 2) - 0.32
  }
  numbers <- lapply(scaled, function(u) pmin(pmax(u, -3), 3))
  inputs <- or_zero(do.call(cbind, c(numbers, Map(encode, places, counts))))
  offsets <- 0
  if (length(MODEL$anchors) > 0) {
    anchors <- do.call(rbind, MODEL$anchors)
    closeness <- 10 * inputs %*% t(anchors) / pmax(sqrt(rowSums(inputs^2)), 1e-12)
    closeness[t(apply(-closeness, 1, rank, ties.method = "first")) > 3] <- -Inf
    shares <- softmax(closeness)
    vote <- shares %*% do.call(rbind, MODEL$votes)
    inputs <- cbind(inputs, shares %*% anchors * sqrt(ncol(anchors)) / 2, vote)
    offsets <- log(vote)
  }
  at <- 0
  for (width in c(MODEL$hidden, length(MODEL$classes))) {
    size <- (ncol(inputs) + 1) * width
    layer <- matrix(MODEL$weights[[1]][at + seq_len(size)], ncol = width, byrow = TRUE)
    outputs <- cbind(inputs, 1) %*% layer
    inputs <- tanh(outputs)
    at <- at + size
  }
  outputs + offsets
}

# A row for each patient, with the probability of each of MODEL$classes.
probabilities <- function(source, allow_mismatch = FALSE) {
  values <- read_patients(source, allow_mismatch)
  is_number <- vapply(MODEL$columns, `[[`, "", "type") == "number"
  scaled <- Map(function(x, centre, spread) (x - centre) / spread, values[is_number],
                unlist(MODEL$scaler[1]), unlist(MODEL$scaler[2]))
  counts <- lengths(lapply(MODEL$columns[!is_number], `[[`, "categories"))
  run <- if (MODEL$method == "additive") run_additive else run_network
  logits <- run(scaled, values[!is_number], counts)
  fit <- MODEL$calibration
  if (!is.null(fit)) logits <- sweep(fit$slope * logits, 2, fit$shifts, `+`)
  `colnames<-`(softmax(logits), MODEL$classes)
}

# For each patient, the probability of the positive class, or else of the last.
risks <- function(source, allow_mismatch = FALSE) {
  label <- c(match(MODEL$positive, MODEL$classes), length(MODEL$classes))[1]
  unname(probabilities(source, allow_mismatch)[, label])
}

main <- function(words) {
  say <- function(...) writeLines(paste0(...), stderr(), useBytes = TRUE)
  path <- words[words != "--allow-mismatch"]
  if (length(path) != 1) {
    say("Usage: Rscript THIS_FILE patients.csv [--allow-mismatch]")
    quit(status = 2)
  }
  results <- withCallingHandlers(
    risks(path, "--allow-mismatch" %in% words),
    warning = function(note) {
      say("Warning: ", conditionMessage(note))
      invokeRestart("muffleWarning")
    },
    error = function(error) {
      say("Error: ", conditionMessage(error))
      quit(status = 1)
    })
  if (is.null(MODEL$calibration)) say("Warning: This older model gives scores, not risks.")
  writeLines(sprintf("%.8f", results))
}

MODEL <- {} # @DATA@
