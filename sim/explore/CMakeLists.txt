aivsim_layer(STANDALONE USES core config events report runtime jobs)
