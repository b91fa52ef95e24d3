import './ui/playground.ts';
