aivsim_layer(USES core)
