# Two components: `program` is the muster command, `dev` is what find_package(Muster) needs.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS muster COMPONENT program)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/muster RENAME copyright COMPONENT program)
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/muster COMPONENT program
        PATTERN __pycache__ EXCLUDE PATTERN build EXCLUDE)
install(DIRECTORY proto DESTINATION ${CMAKE_INSTALL_DATADIR}/muster COMPONENT program
        FILES_MATCHING PATTERN *.proto)

function(muster_install_completion shell folder name)
  set(script ${PROJECT_BINARY_DIR}/completion.${shell})
  install(CODE "execute_process(COMMAND \"$<TARGET_FILE:muster>\" completion ${shell}
                                OUTPUT_FILE \"${script}\" COMMAND_ERROR_IS_FATAL ANY)"
          COMPONENT program)
  install(FILES ${script} DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder} RENAME ${name} COMPONENT program)
endfunction()
muster_install_completion(bash bash-completion/completions muster)
muster_install_completion(zsh zsh/vendor-completions _muster)
muster_install_completion(fish fish/vendor_completions.d muster.fish)

# Headers keep the names that they have in the tree, so one file compiles in both places.
set(header_folder ${CMAKE_INSTALL_INCLUDEDIR}/muster)
install(DIRECTORY base model planning DESTINATION ${header_folder} COMPONENT dev FILES_MATCHING PATTERN *.h)
install(FILES launch/command.h launch/muster.h DESTINATION ${header_folder}/launch COMPONENT dev)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Muster)
get_property(layers GLOBAL PROPERTY muster_layers)
set_target_properties(muster_launch PROPERTIES EXPORT_NAME muster)
install(TARGETS ${layers} EXPORT MusterTargets ARCHIVE COMPONENT dev INCLUDES DESTINATION ${header_folder})
install(EXPORT MusterTargets NAMESPACE Muster:: DESTINATION ${package_folder} COMPONENT dev)
write_basic_package_version_file(MusterConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/MusterConfig.cmake cmake/Dependencies.cmake ${PROJECT_BINARY_DIR}/MusterConfigVersion.cmake
        DESTINATION ${package_folder} COMPONENT dev)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Muster project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "${PROJECT_DESCRIPTION}")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME muster)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SUGGESTS openssh-client)
set(CPACK_DEBIAN_DEV_PACKAGE_NAME muster-dev)
set(CPACK_DEBIAN_DEV_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEV_PACKAGE_DEPENDS "muster (= ${PROJECT_VERSION}), libfmt-dev, libhwy-dev, \
libprotobuf-dev, libtomlplusplus-dev, libxxhash-dev, libzmq3-dev, libzstd-dev, pkgconf")
include(CPack)
