"""Where frames come from: files, watched folders, videos and cameras."""
