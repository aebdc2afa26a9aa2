(region) @fold

; A block has no node of its own: it is a label and the statements up to the next. Only the last of
; them is captured, since capturing all takes time that grows with the square of their number.
(region
  (label) @fold
  .
  [(operation) (clause) (invalid_line) (comment)]*
  .
  [(operation) (clause) (invalid_line) (comment)] @fold
  .
  [(label) "}"])
