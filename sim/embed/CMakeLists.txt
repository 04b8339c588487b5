aivsim_layer(USES core semantics config events timing checks machine report runtime)
