"""Teachers' plans: ordered units of pieces, and programmes for exams and recitals."""
