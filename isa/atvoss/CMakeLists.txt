aivsim_layer(USES core ascendc reg)
