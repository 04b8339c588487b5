aivsim_layer(USES core semantics)
