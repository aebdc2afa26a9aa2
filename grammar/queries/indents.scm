; `indent.immediate` indents the line after a `{` that has no content yet.
((region) @indent.begin
  (#set! indent.immediate 1))

(region "}" @indent.branch @indent.end)

; Labels sit one level out.
(label) @indent.branch
