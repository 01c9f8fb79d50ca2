# proto/x.proto becomes "proto/x.pb.h".
if(NOT TARGET protobuf::protoc)
  muster_require(FALSE protobuf-compiler libprotobuf)
endif()
file(GLOB schemas CONFIGURE_DEPENDS proto/*.proto)
set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated}/proto)
foreach(schema IN LISTS schemas)
  cmake_path(GET schema STEM name)
  add_custom_command(
    OUTPUT ${generated}/proto/${name}.pb.cc ${generated}/proto/${name}.pb.h
    COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR}/proto --cpp_out=${generated}/proto ${schema}
    DEPENDS ${schemas}
    VERBATIM)
  target_sources(muster_proto PRIVATE ${generated}/proto/${name}.pb.cc)
endforeach()
target_include_directories(muster_proto SYSTEM PUBLIC $<BUILD_INTERFACE:${generated}>)
