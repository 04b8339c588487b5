aivsim_layer(USES core reg)
