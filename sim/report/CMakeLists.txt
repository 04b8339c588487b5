aivsim_layer(USES core config events)
