find_package(Eigen3 3.4 REQUIRED NO_MODULE)
aivsim_layer(USES core LIBRARIES Eigen3::Eigen)
