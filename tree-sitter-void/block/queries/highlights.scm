; The injected languages do all the colouring.
