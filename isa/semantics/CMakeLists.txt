aivsim_layer(USES core)
# The element loops need these to vectorise; no rule reads errno or the exception flags.
target_compile_options(aivsim_semantics PRIVATE $<$<NOT:$<CONFIG:Sanitize>>:-O3> -fno-math-errno -fno-trapping-math)
