aivsim_layer()
