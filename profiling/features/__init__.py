"""What models see of a document. A view learns nothing, so all folds can share its numbers."""
