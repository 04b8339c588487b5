aivsim_layer(USES core semantics config events LIBRARIES fmt::fmt)
