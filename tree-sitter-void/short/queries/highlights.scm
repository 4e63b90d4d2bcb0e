(separator) @markup.heading

(comment) @comment

(method) @function

(url) @markup.link.url

(name) @attribute

(keyword) @keyword

(value) @string
