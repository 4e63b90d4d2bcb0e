(void_block
  (fence_content) @function.inside) @function.around

(html_comment) @comment.inside @comment.around
