package server

// This file lays the editor's documents over a folder's files. A file can be open under several
// names, through links or other spellings. The document that changed last then stands for it.

// buffer is an open document as a folder sees it.
type buffer struct {
	*document
	// name is empty if the document lies outside the folder.
	name string
	// generation is the folder's when the document last changed.
	generation int
}

// setDocument opens, changes or with nil closes a document.
func (f *folder) setDocument(file string, d *document) {
	f.mu.Lock()
	defer f.mu.Unlock()
	was, known := f.buffers[file]
	now := buffer{document: d, name: was.name, generation: f.generation}
	if !known {
		now.name = f.nameOf(file)
	}
	f.buffers[file] = now
	if d == nil {
		delete(f.buffers, file)
	}
	if now.name != "" {
		f.layBuffers()
		f.nextGeneration()
	}
}

func (f *folder) nameOf(file string) string {
	if name, inside := f.workspace.Locate(file); inside {
		return name
	}
	return ""
}

// relocateBuffers follows a new listing, in which a link may lead elsewhere or a name be spelt otherwise. It needs the lock.
func (f *folder) relocateBuffers() {
	for file, b := range f.buffers {
		b.name = f.nameOf(file)
		f.buffers[file] = b
	}
	f.layBuffers()
}

// layBuffers brings open and the workspace up to date with buffers. It needs the lock.
func (f *folder) layBuffers() {
	open, changed := map[string]*document{}, map[string]int{}
	for _, b := range f.buffers {
		if b.name != "" && b.generation >= changed[b.name] {
			open[b.name], changed[b.name] = b.document, b.generation
		}
	}
	for name := range f.open {
		if open[name] == nil {
			f.workspace.CloseBuffer(name)
		}
	}
	for name, d := range open {
		if f.open[name] != d {
			f.workspace.SetBuffer(name, d.content, d.edited)
		}
	}
	f.open = open
}
