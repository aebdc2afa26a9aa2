// The extension module `mie_lsp.syntax._binding`. It also exports `tree_sitter_mie`, so an editor
// can load the same file as a tree-sitter parser.
#include <Python.h>

// An editor has no Python to supply these. Unless they are weak, it cannot load a build that binds
// symbols at load time, as hardened toolchains' builds do.
#ifdef __ELF__
#pragma weak PyCapsule_New
#pragma weak PyModuleDef_Init
#endif

typedef struct TSLanguage TSLanguage;

const TSLanguage *tree_sitter_mie(void);

static PyObject *language(PyObject *Py_UNUSED(self), PyObject *Py_UNUSED(args)) {
    return PyCapsule_New((void *)tree_sitter_mie(), "tree_sitter.Language", NULL);
}

static PyMethodDef methods[] = {
    {"language", language, METH_NOARGS, "The Mie grammar, for tree_sitter.Language."},
    {NULL, NULL, 0, NULL},
};

static struct PyModuleDef module = {
    .m_base = PyModuleDef_HEAD_INIT,
    .m_name = "_binding",
    .m_methods = methods,
};

PyMODINIT_FUNC PyInit__binding(void) { return PyModuleDef_Init(&module); }
